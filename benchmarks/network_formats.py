"""`upsolve cycles --protect-all` on each format, beside its library, which only reads the file."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
from harness import UPSOLVE, cached, process, race, ratio, row, table
from pyarrow import parquet

Edges = list[list[int]]


def matrix_market(order: int, edges: Edges) -> Iterator[str]:
    yield f"%%MatrixMarket matrix coordinate pattern symmetric\n{order} {order} {len(edges)}\n"
    yield from (f"{max(edge) + 1} {min(edge) + 1}\n" for edge in edges)


def pajek(order: int, edges: Edges) -> Iterator[str]:
    yield f"*Vertices {order}\n"
    yield from (f'{vertex + 1} "J-{vertex}"\n' for vertex in range(order))
    yield "*Edges\n"
    yield from (f"{one + 1} {other + 1} 1.5\n" for one, other in edges)


def gml(order: int, edges: Edges) -> Iterator[str]:
    yield "graph [\n  multigraph 1\n"
    yield from (f'  node [\n    id {vertex}\n    label "J-{vertex}"\n  ]\n' for vertex in range(order))
    yield from (
        f"  edge [\n    source {one}\n    target {other}\n    weight 1.5\n  ]\n" for one, other in edges
    )
    yield "]\n"


def epanet(order: int, edges: Edges) -> Iterator[str]:
    yield "[OPTIONS]\nUnits GPM\n[JUNCTIONS]\n"
    yield from (f" J-{vertex} 10\n" for vertex in range(order))
    yield "[PIPES]\n"
    yield from (f" P{at} J-{one} J-{other} 100 12 100 0 Open ;\n" for at, (one, other) in enumerate(edges))


TEXTS = {".mtx": matrix_market, ".net": pajek, ".gml": gml, ".inp": epanet}
PEERS = (  # the format, its ending, a module and its function
    ("Matrix Market", ".mtx", "scipy.io", "mmread"),
    ("Pajek", ".net", "igraph", "Graph.Read_Pajek"),
    ("GML", ".gml", "igraph", "Graph.Read_GML"),
    ("Parquet", ".parquet", "pyarrow.parquet", "read_table"),
    ("EPANET", ".inp", "wntr", "network.WaterNetworkModel"),
)
WNTR_LIMIT = 10**5  # edges; a million take it minutes


def network(size: int, suffix: str) -> Path:
    def make(path: Path) -> None:
        edges = np.random.default_rng(1).integers(size // 2, size=(size, 2))
        if suffix == ".parquet":
            parquet.write_table(pa.table({"u": edges[:, 0], "v": edges[:, 1]}), path)
        else:
            path.write_text("".join(TEXTS[suffix](size // 2, edges.tolist())))

    return cached(f"network-{size}{suffix}", make)


def run(quick: bool) -> None:
    table("Network formats, whole process", "input", "edges", "reading only", "its time", "upsolve", "faster")
    for edges in (100,) if quick else (1000, 10**6):
        for name, suffix, module, function in PEERS:
            if module == "wntr" and not find_spec("wntr"):
                continue
            size = min(edges, WNTR_LIMIT) if module == "wntr" else edges
            path = network(size, suffix)
            peer = process(
                [sys.executable, "-c", f"import sys, {module}; {module}.{function}(sys.argv[1])", path]
            )
            theirs, ours = race(peer, process([UPSOLVE, "cycles", path, "--protect-all"]), agree=False)
            row(name, f"{size:,}", f"`{module}.{function}`", theirs, ours, ratio(theirs, ours))
