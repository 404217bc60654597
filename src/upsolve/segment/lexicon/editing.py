"""New lexicons from old ones. Ids never shift: a new word goes last, and a removed one stops matching."""

from collections.abc import Callable
from math import exp, floor, log
from typing import Any

from upsolve.errors import InputError
from upsolve.result import replace
from upsolve.segment.lexicon.engine import Engine
from upsolve.segment.lexicon.words import INFINITY, Words
from upsolve.segment.readers.dictionaries import numbered_words, pairs

_MOST_ROUNDS = 64


def with_costs(engine: Engine, entries: Any) -> Engine:
    def just_below(cost: float) -> float:
        return cost - 1 if isinstance(cost, int) else cost - 1e-6 * max(1, abs(cost))

    return _edited(engine, *pairs(entries, bare_words=True), just_below)


def with_counts(engine: Engine, source: Any, encoding: str | None) -> Engine:
    """As jieba does it: the counts add to the total, and a count of 0 removes a word."""
    words, counts = numbered_words(source, "count", encoding, optional=True)
    if engine.settings.total is None:
        if any(counts):
            raise InputError("this lexicon's costs are not from counts, so a user dictionary cannot give any")
        return with_costs(
            engine, zip(words, (None if count is None else INFINITY for count in counts), strict=True)
        )
    total = engine.settings.total + sum(map(float, filter(None, counts)))
    whole = log(total)
    costs = [None if count is None else whole - log(count) if count else INFINITY for count in counts]

    def one_count_more(cost: float) -> float:
        return whole - log(floor(exp(whole - cost) + 1e-6) + 1)

    return _edited(engine, words, costs, one_count_more, whole - log(engine.settings.total), total=total)


def _edited(
    engine: Engine,
    changed: list[str],
    new_costs: list[Any],
    below: Callable[[float], float],
    rise: float = 0,
    total: float | None = None,
) -> Engine:
    """Raise every cost by `rise`, then apply the changes. A cost of None is set `below` the word's parts'."""
    settings = replace(engine.settings, total=total or engine.settings.total)
    words, costs = engine.words.strings(), [cost + rise for cost in engine.words.numbers()]
    keys = engine.keys(Words.of(changed, [cost or 0 for cost in new_costs]))
    ids: dict[str, list[int]] = {key: [] for key in keys}
    for word, key in enumerate(engine.keys(engine.words)):
        if key in ids:
            ids[key].append(word)
    automatic = []
    for key, (spelled, cost) in dict(zip(keys, zip(changed, new_costs, strict=True), strict=True)).items():
        if not ids[key] and cost != INFINITY:
            ids[key].append(len(words))
            words.append(spelled)
            costs.append(INFINITY)
        if cost is None:
            automatic.append(ids[key][0])
        for word in () if cost is None else ids[key]:
            costs[word] = cost
    if model := settings.model:
        if automatic:
            raise InputError("a piece added to a model needs its cost")
        if any(
            set(found).intersection([model.unknown_id, *model.control, *model.bytes])
            for found in ids.values()
        ):
            raise InputError("a model's unknown, control and byte pieces cannot be changed")
    for _ in range(
        _MOST_ROUNDS
    ):  # a word made cheaper may split a longer one, which then needs another round
        packed = Words.of(words, costs, engine.words.floating)
        if (unknown := engine.settings.unknown_cost) is not None:
            settings = replace(settings, unknown_cost=float(unknown + rise) if packed.floating else unknown)
        edited = Engine.build(packed, settings, engine.tables)
        split = [
            (word, parts) for word in automatic if (parts := _cost_in_parts(edited, words[word])) is not None
        ]
        if not split:
            break
        for word, parts in split:
            costs[word] = below(parts)
    return edited


def _cost_in_parts(engine: Engine, word: str) -> float | None:
    """What a word costs to spell if it does not stay whole; else None."""
    lattice = engine.splitter.searched(word).lattice
    cost = lattice.cost(lattice.size)
    if cost is None:  # nothing competes with it, so it is as dear as the dearest
        return engine.words.dearest + 1
    whole = [own for start, id, own in lattice.arrivals(lattice.size) if start == 0 and id >= 0]
    return None if cost in whole else cost
