import copy
import pickle

import numpy as np
import pytest

from upsolve import InputError, cycles, fold, game, segment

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
