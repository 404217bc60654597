import re

from hypothesis import given
from hypothesis import strategies as st

from upsolve import game
from upsolve.game import picture


@given(st.integers(1, 4), st.integers(1, 4), st.randoms(use_true_random=False))
def test_the_steps_are_the_perfect_game_with_its_running_score(height, width, random):
    a, b = ([[random.randint(-3, 3) for _ in range(width)] for _ in range(height)] for _ in "ab")
    result = game.solve(a, b, position=[random.randint(0, width)])
    steps, scores = picture.describe(result).steps, [0, 0]
    for stones, (step, (row, column)) in enumerate(
        zip(steps[1:-1], result.moves, strict=True), result.position[0]
    ):
        player = stones % 2
        scores[player] += (a, b)[player][row][column]
        assert f"{('First', 'Second')[player]} takes ({row}, {column})" in step.heading
        assert f"{scores[0]} to {scores[1]}." in step.text
    assert re.search(r"difference of (-?\d+)", steps[-1].text)[1] == str(scores[0] - scores[1])
    assert all(list(step.draw()) for step in steps)


def test_what_the_other_moves_would_have_cost():
    text = game.solve([[2, 7, 3], [9, 1, 2]], [[3, 7, 2], [2, 3, 1]]).explain()
    assert "First wins by 2. Instead, after (1, 0) First wins by 5 (3 worse for Second)." in " ".join(
        text.split()
    )
    assert "(1, 0) is as good" in " ".join(game.solve([[1, 1], [1, 1]]).explain().split())
