import copy
import pickle

import numpy as np
import pytest

from upsolve import InputError, contest, cycles, fold, game, segment
from upsolve.result import Record, replace

pytestmark = pytest.mark.small

SOLVERS = {
    "fold": (fold.solve, "folds"),
    "game": (game.solve, "moves"),
    "cycles": (cycles.solve, "removed"),
    "segment": (lambda table: segment.Lexicon({"a": table[0, 0], "b": 2}).solve("ab"), "spans"),
}


@pytest.mark.parametrize("name", SOLVERS)
def test_results_own_their_data_and_pickle(name):
    solve, witness = SOLVERS[name]
    table = np.array([[1, 1], [1, 2], [1, 2], [1, 1]], np.int32)
    expected, result = getattr(solve(table.copy()), witness), solve(table)
    assert table.tolist() == [[1, 1], [1, 2], [1, 2], [1, 1]]
    table[:] = [[9, 8], [7, 6], [5, 4], [3, 2]]
    for twin in pickle.loads(pickle.dumps(result)), copy.deepcopy(result), result:
        assert (twin, hash(twin), getattr(twin, witness)) == (result, hash(result), expected)
    assert result != solve(table)
    with pytest.raises(AttributeError):
        setattr(result, witness, ())
    with pytest.raises(AttributeError):
        delattr(result, witness)


def test_a_long_result_prints_briefly():
    assert repr(cycles.solve([(1, 1)] * 1000)).endswith("(1, 1), and 988 more))")


def test_errors_pickle():
    assert str(pickle.loads(pickle.dumps(InputError("bad", "a.in", 3)))) == "a.in: line 3: bad"


def test_a_record_has_exactly_its_fields():
    class Limits(Record):
        name: str
        seconds: float = 2

    assert replace(Limits(name="a"), seconds=3).seconds == 3
    with pytest.raises(TypeError, match="Limits has no field 'nmae', and needs the field 'name'"):
        Limits(nmae="a")
    with pytest.raises(TypeError, match="has no field 'second'"):
        replace(Limits(name="a"), second=3)


def test_only_what_can_be_drawn_offers_drawing():
    assert hasattr(fold.solve(["0"]), "_repr_svg_")
    assert not any(
        hasattr(contest.check("fold", "0", "1"), name) for name in ("_repr_svg_", "svg", "explain")
    )
