"""`upsolve cycles` on a network with named vertices: reads it, solves it, and writes what was asked for."""

from __future__ import annotations

import re
from itertools import chain
from types import SimpleNamespace

from upsolve import cycles
from upsolve.cli.progress import ProgressBar
from upsolve.cli.report import INTERRUPTED, UNPROVEN, Report
from upsolve.cycles.graph import Graph
from upsolve.cycles.readers.columns import numbers_of
from upsolve.cycles.readers.edgelist import EdgeList
from upsolve.cycles.readers.pairs import marks_of, unknown_vertex
from upsolve.errors import InputError, quote
from upsolve.formats.source import Source, suffix_of
from upsolve.formats.tables import lookalikes
from upsolve.formats.tables.records import lines_of, records
from upsolve.problem.solution import Solution
from upsolve.result import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from upsolve.cycles.readers.graphml import GraphML
    from upsolve.cycles.solver import Cut

    Network = EdgeList | GraphML


def run(source: Source, settings: SimpleNamespace) -> Report:
    _check_options(settings)
    network = _read(source, settings)
    outputs = {
        flag: path for flag, path in enumerate((settings.output, settings.removed)) if path is not None
    }
    for path in outputs.values():
        if suffix_of(path) in (".csv", ".tsv", ".graphml") and suffix_of(path) not in (
            source.suffix,
            *network.suffixes,
        ):
            raise InputError(
                "would be written in the input's format, so its name needs the same ending", path
            )
    graph = network.graph if settings.protect_all else _protected(network, settings)
    cut = cycles.solve(graph) if network.costs is None else _cheapest(graph, network, settings.time_limit)
    for is_cut, path in outputs.items():
        from upsolve.formats.files import save

        wanted = bytearray([not is_cut]) * graph.size
        for at in cut.positions:
            wanted[at] = is_cut
        save(path, network.subset(wanted))
    return _report(cut, network.costs is not None)


def _check_options(settings: SimpleNamespace) -> None:
    if (settings.protect is not None) + (settings.protect_file is not None) + settings.protect_all != 1:
        raise InputError("a network needs one of --protect A,B,C, --protect-file FILE and --protect-all")
    if (settings.source is None) != (settings.target is None):
        raise InputError("--source and --target go together")
    if settings.time_limit is not None and settings.cost is None:
        raise InputError("--time-limit is for --cost; without costs the cut is found at once")
    if settings.time_limit is not None and not settings.time_limit >= 0:
        raise InputError(f"--time-limit is a number of seconds, not {settings.time_limit}")


def _read(source: Source, settings: SimpleNamespace) -> Network:
    data = bytes(source.binary() if source.suffix in (".graphml", ".xml") else source.whole())
    if source.suffix in (".graphml", ".xml") or re.match(rb"\s*<(\?xml|graphml|!--|!DOCTYPE)", data):
        from upsolve.cycles.readers.graphml import GraphML

        if settings.source is not None:
            raise InputError("--source and --target are for tables, and this is GraphML")
        return GraphML(data, settings.cost)
    if re.match(rb"\s*\[TITLE]", data):
        raise InputError("is an EPANET model: save the rows under [PIPES] in a file of their own")
    return EdgeList(source, data, (settings.source, settings.target), settings.cost)


def _protected(network: Network, settings: SimpleNamespace) -> Graph:
    """Each option or line is a name, or else names with commas between them."""
    if settings.protect_file is None:
        file, texts = None, settings.protect
    else:
        with Source.open(settings.protect_file, settings.encoding) as source:
            file, texts = source.name, list(lines_of(source.text().encode()))
    entries = [(line, text.strip(), _listed(text)) for line, text in enumerate(texts, 1) if text.strip()]
    graph = network.graph
    candidates = [name for _, text, listed in entries for name in (text, *listed)]
    numbers = network.aliases | numbers_of(graph, candidates)
    names = []
    for line, text, listed in entries:
        for name in [text] if text in numbers else [] if file and text.startswith("#") else listed:
            if name not in numbers:
                error = unknown_vertex(name, chain(network.aliases, graph.names or ()))
                raise InputError(error.cause, file, line if file else None)
            names.append(name)
    if not names:
        raise InputError("has no names" if file else "--protect names no vertex", file)
    return replace(graph, protected=marks_of(names, numbers, graph.order))


def _listed(text: str) -> list[str]:
    try:
        return [name for _, cells, _ in records(iter([text]), ",") for name in cells if name]
    except InputError:
        return [text.strip()]


def _cheapest(graph: Graph, network: Network, time_limit: float | None) -> Cut:
    costs = network.costs or []
    if costs and min(costs) < 0:
        at = next(at for at, cost in enumerate(costs) if cost < 0)
        raise InputError(f"the cost {quote(str(costs[at]))} is negative", line=network.line_of(at))
    limit: dict[str, Any] = {} if time_limit is None else {"time_limit": time_limit}
    with ProgressBar("Cutting") as bar:

        def progress(bound: Any, cost: Any) -> None:
            bar(float(bound / cost) if cost else 1, 1, f"Least cost: from {_exact(bound)} to {_exact(cost)}")

        try:
            return cycles.solve(graph, costs=costs, progress=progress, **limit)
        except cycles.Interrupted as interruption:
            return interruption.cut


def _exact(number: Any) -> str:
    """An int or a Decimal, with no exponent."""
    return str(number) if isinstance(number, int | float) else format(number, "f")


def _report(cut: Cut, has_costs: bool) -> Report:
    def witness() -> list[str]:
        names = [str(name) for edge in cut.removed for name in edge]
        together = "".join(names)
        if not together.isprintable() or any(mark in together for mark in ' "#%'):
            names = list(map(_shown, names))
        return [("%s %s\n" * cut.count) % tuple(names)]

    def fields() -> dict[str, object]:
        edges: dict[str, object] = {"removed": cut.removed, "rows": cut.positions}
        if not has_costs:
            return edges
        totals = {"answer": _exact(cut.cost).encode(), "lower_bound": _exact(cut.lower_bound).encode()}
        return {**edges, **totals, "optimal": cut.optimal}

    warning = lookalikes(cut.graph.names or (), "vertices")
    solution = Solution(answer=_exact(cut.cost), witness=witness, fields=fields, story=cut._story)
    if not has_costs:
        return Report(solution=replace(solution, answer=cut.count), notice=warning)
    status = INTERRUPTED if cut.interrupted else 0 if cut.optimal else UNPROVEN
    why = "interrupted" if cut.interrupted else "stopped"
    notice = (
        f"{why}: this cut is valid, but not proven cheapest; no cut costs less than {_exact(cut.lower_bound)}"
    )
    return Report(
        solution=solution,
        status=status,
        notice=warning if cut.optimal else f"{notice}\n{warning}".strip(),
    )


def _shown(name: str) -> str:
    """A name as an edge list would hold it, with control characters spelled out for the terminal."""
    if not name.isprintable():
        from upsolve.show.escaping import visible

        name = visible(name)
    bare = name and " " not in name and name[0] not in '"#%'
    return name if bare else '"' + name.replace('"', '""') + '"'
