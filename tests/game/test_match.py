from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import game
from upsolve.game import reference, sweep
from upsolve.game.match import Match


def board(random, height, width):
    return [[[random.randint(-9, 9) for _ in range(width)] for _ in range(height)] for _ in "ab"]


@given(st.integers(1, 4), st.integers(1, 4), st.randoms(use_true_random=False))
def test_losses_agree_with_minimax_through_moves_and_undos(height, width, random):
    a, b = board(random, height, width)
    match = Match(game.solve(a, b))
    for _ in range(12):
        claimed, sign = frozenset(turn.move for turn in match.turns), (1, -1)[match.player]
        value = reference.play(a, b, claimed)[0]
        for move, loss in match.losses.items():
            after = reference.play(a, b, claimed | {move})[0]
            assert loss == sign * (value - after) - (a, b)[match.player][move.row][move.column]
        if match.losses and (not match.turns or random.random() < 0.8):
            match.play(random.choice(list(match.losses)))
        else:
            match.undo()


@pytest.mark.parametrize("shape", [(9, 9), (12, 6)])
def test_a_board_that_is_not_kept_whole_is_swept_again(monkeypatch, shape):
    monkeypatch.setattr(sweep, "CHEAP", 0)
    random = Random(1)
    a, b = board(random, *shape)
    match = Match(game.solve(a, b))
    for moves, undos in (40, 35), (30, 30), (49, 0):
        for _ in range(moves):
            fresh, sign = game.solve(a, b, position=match.position), (1, -1)[match.player]
            assert match.losses == {move: sign * (fresh.value - value) for move, value in fresh.choices}
            match.play(random.choice(list(match.losses)))
        for _ in range(undos):
            match.undo()


def test_twelve_by_twelve_needs_no_sweep_after_the_first():
    match = Match(game.solve(*board(Random(2), 12, 12)))
    first = match._sweep
    while match.losses:
        match.play(match.best)
    assert match._sweep is first and match.scores[0] - match.scores[1] == match.game.value
