"""From a string to its k cheapest segmentations, or to a random one, in one compiled call."""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import Pool, require

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals
    from cython.cimports.upsolve.segment.kernels.lattice import Lattice
    from cython.cimports.upsolve.segment.kernels.paths import Paths
    from cython.cimports.upsolve.segment.kernels.pieces import Pieces
    from cython.cimports.upsolve.segment.kernels.splitter import Splitter
else:
    from upsolve.runtime.primitives import check_signals
    from upsolve.segment.kernels.lattice import Lattice
    from upsolve.segment.kernels.paths import Paths
    from upsolve.segment.kernels.pieces import Pieces
    from upsolve.segment.kernels.splitter import Splitter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHORT = cy.declare(cy.const[cy.int], 200)  # letters that take less time than handing over the GIL may
KEPT = cy.declare(cy.const[cy.int], 0x40000)  # edges or records of scratch space worth keeping
POOL = Pool(Paths)


def best(splitter: Splitter, text: object, count: cy.Py_ssize_t, kind: Any, lexicon: object) -> list[Any]:
    """`kind` is the class of the results."""
    exact = splitter.checked(text)
    work = splitter.solved(exact, True)
    size = work.lattice.size
    results: list = []
    cost = work.lattice.cost(size)
    if cost is not None:
        require(24 * min(count, 1 << min(size, 20)) * size, f"{count:,} segmentations of {size:,} letters")
        paths = paths_through(work.lattice)
        record: cy.Py_ssize_t = paths.lasts[size]
        while record >= 0:
            if results:  # the first has `solve`'s cost, which may be rounded otherwise than a sum of edges
                cost = max(cost, total(paths, record, work.lattice))
            results.append(result(kind, cost, along(splitter, work, exact, paths, record), text, lexicon))
            record = paths.following(record, work.trail) if len(results) < count else -1
            if len(results) * size & ~0xFFFF:
                check_signals()
        give_back(paths)
    splitter.give_back(work)
    return results


def sample(
    splitter: Splitter, text: object, alpha: cy.double, seed: cy.ulonglong, kind: Any, lexicon: object
) -> Any:
    exact = splitter.checked(text)
    work = splitter.solved(exact, True)
    drawn = None
    if work.lattice.is_reached(work.lattice.size):
        paths = paths_through(work.lattice)
        paths.seed(seed, 0)
        record = paths.draw(alpha, work.trail)
        cost = total(paths, record, work.lattice)
        drawn = result(kind, cost, along(splitter, work, exact, paths, record), text, lexicon)
        give_back(paths)
    splitter.give_back(work)
    return drawn


@cy.cfunc
def paths_through(lattice: Lattice) -> Paths:
    paths: Paths = POOL.take()
    if lattice.size <= SHORT:
        copy_edges(lattice, paths)
    else:
        with cy.nogil:
            copy_edges(lattice, paths)
    return paths


@cy.cfunc
def give_back(paths: Paths) -> cy.int:
    if max(paths.size, paths.edges, paths.records) <= KEPT:
        POOL.give_back(paths)
    return 0


@cy.cfunc
@cy.nogil
@cy.exceptval(-1, check=False)
def copy_edges(lattice: Lattice, paths: Paths) -> cy.int:
    paths.begin(lattice.size)
    for end in range(1, lattice.size + 1):
        count: cy.Py_ssize_t = lattice.list_edges(end) if lattice.is_reached(end) else 0
        for edge in range(count):
            start, word = lattice.edge_starts[edge], lattice.edge_words[edge]
            paths.add_edge(start, word, lattice.edge_whole[edge], lattice.edge_float[edge])
        paths.close(end, lattice.winning_start(end) if count > 1 else -1)
    return 0


@cy.cfunc
def total(paths: Paths, record: cy.Py_ssize_t, lattice: Lattice) -> Any:
    if lattice.automaton.floating:
        return paths.float_totals[record]
    return paths.whole_totals[record]


@cy.cfunc
def along(splitter: Splitter, work: Pieces, text: str, paths: Paths, record: cy.Py_ssize_t) -> tuple:
    """`Splitter.described` for another path."""
    work.count = work.spelled_size = work.spelled_read = 0
    work.emit(paths.trace(record, work.trail))
    return splitter.described(work, text)


@cy.cfunc
def result(kind: Any, cost: object, described: tuple, text: object, lexicon: object) -> object:
    """A Segmentation, made without its constructor, whose checks would take most of the time."""
    made = object.__new__(kind)
    fields: dict = made.__dict__
    fields["cost"], fields["pieces"], fields["text"] = cost, described[0], text
    fields["_found"], fields["_lexicon"] = described[1], lexicon
    return made
