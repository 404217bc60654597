from graphlib import TopologicalSorter

import pytest


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for types alone. `lint-imports` checks the layers."""
    graph = pytest.importorskip("grimp").build_graph("upsolve", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    imports["upsolve"] = set()  # it names its packages only for type checkers
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
