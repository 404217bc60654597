import csv
import gzip
import io
import json
import random
import subprocess
import sys
from decimal import Decimal

import igraph
import networkx as nx
import pytest

from upsolve import cycles
from upsolve.cycles.verify import verify
from upsolve.formats.tables import table

PIPES = "id,from,to,length\np1,A,B,1.5\np2,B,C,0.1\np3,C,A,2.25\np4,C,007,0.2\np5,007,C,3\np6,7,C,4\n"
EDGES = "A B 1.5\nB C 0.1\nC A 2.25\nC 007 0.2\n007 C 3\n7 C 4\n"
FORMS = {
    "clean.csv": PIPES,
    "windows.csv": "\ufeff" + PIPES.replace("\n", "\r\n"),
    "mac.csv": PIPES.replace("\n", "\r"),
    "german.csv": PIPES.replace(",", ";").replace(".", ","),
    "hinted.csv": "sep=;\n" + PIPES.replace(",", ";"),
    "tabs.tsv": PIPES.replace(",", "\t"),
    "tabs.txt": PIPES.replace(",", "\t"),
    "padded.csv": PIPES.replace(",", " , "),
    "trailing.csv": PIPES.replace("\n", ",,\n"),
    "quoted.csv": '"' + PIPES.replace(",", '","').replace("\n", '"\n"')[:-1],
    "gaps.csv": "\n" + PIPES.replace("\n", "\n,,,\n\n"),
    "titled.csv": "Pipes from north to south,,,\nExported 3 May, 2024\n\n" + PIPES,
    "remarks.csv": "# pipes, by id\n" + PIPES.replace("p3", '# the 5" main, old\n#3'),
    "shouting.csv": PIPES.replace("from,to,length", "Node1,NODE 2,Length"),
    "epanet.txt": ";"
    + PIPES.replace("from,to", "Node1,Node2")
    .replace(",", "   \t")
    .replace("\n", " \t;\n")
    .replace("\t;", "", 1),
    "aligned.txt": "% pipes\n" + PIPES.replace(",", "   "),
    "commented.txt": "# " + PIPES.replace(",", " "),
    "plain.edges": EDGES,
    "plain.csv": EDGES.replace(" ", ","),
    "mixed.txt": "# from here to there\n" + EDGES.replace("C ", "C\t\t"),
    "comma.txt": EDGES.replace(".", ",").replace(" 3", " 3,0").replace(" 4", " 4,0"),
    "pipes.csv.gz": gzip.compress(PIPES.encode()),
}


@pytest.fixture(params=["by rows", "by Arrow"])
def run(request, on_file, monkeypatch):
    if request.param == "by Arrow":
        monkeypatch.setattr(table, "LARGE", 0)
    return lambda text, *options, name="net.csv": on_file("cycles", text, *options, name=name)


@pytest.mark.parametrize("name", FORMS)
def test_files_as_people_save_them(run, name, tmp_path):
    text = FORMS[name]
    assert run(text, "--protect", "C", "--witness", name=name) == (0, "2\nC A\n007 C\n", "")
    cost = "length" if name.endswith(".gz") or "p1" in text else "3"
    rest = tmp_path / f"rest-{name}"
    out = run(text, "--protect-all", "--cost", cost, "--json", "--output", rest, name=name)[1]
    assert json.loads(out, parse_float=Decimal) == {
        "answer": Decimal("0.3"),
        "removed": [["B", "C"], ["C", "007"]],
        "rows": [1, 3],
        "lower_bound": Decimal("0.3"),
        "optimal": True,
    }
    assert run(rest.read_bytes(), "--protect", "A,B,C,007,7", name=name) == (0, "0\n", "")


def test_the_outputs_share_out_the_rows(run, tmp_path):
    text = '\ufeffTitle\r\nto;from;note\r\n=A1;b;"x;\r\ny"\r\nb;=A1;-3,5\r\nb;c;@me\r\n'
    rest, cut = tmp_path / "rest.csv", tmp_path / "cut.csv.gz"
    assert run(text, "--protect", "=A1", "--output", rest, "--removed", cut) == (0, "1\n", "")
    head = "\ufeffTitle\r\nto;from;note\r\n"
    assert rest.read_bytes().decode() == head + "'=A1;b;\"x;\r\ny\"\r\nb;c;'@me\r\n"
    assert gzip.decompress(cut.read_bytes()).decode() == head + "b;'=A1;-3,5\r\n"
    assert run(rest.read_bytes(), "--protect", "=A1") == (0, "0\n", "")


def test_other_encodings_are_kept(run, tmp_path):
    text, cut = "from,to\nÅ,é\né,Å\n", tmp_path / "cut.csv"
    assert "line 2: byte 0xc5" in run(text.encode("cp1252"), "--protect-all")[2]
    for encoding in "cp1252", "utf-16":
        assert run(text.encode(encoding), "--protect=Å", "--encoding", encoding, "--removed", cut)[1] == "1\n"
        assert cut.read_text(encoding) == "from,to\né,Å\n"


@pytest.mark.parametrize(
    ("text", "options", "witness"),
    [
        ("source target\nsource a\na target\n", [], "a target"),
        ("source,target\nsource,a\na,source\n", [], "a source"),
        ('"New York" Boston\nBoston "New York" # back\n', [], 'Boston "New York"'),
        ("New York,Los Angeles\nLos Angeles,New York\n", [], '"Los Angeles" "New York"'),
        ("(0,0) (0,1)\n(0,1) (0,0)\n", [], "(0,1) (0,0)"),
        ("a \x1b[2J\n\x1b[2J a\n", [], "\\x1b[2J a"),
        ("a b {'weight': 1, 'x': 2}\nb a {'weight': 25}\n", ["--cost", "weight"], "a b"),
        ("p1 a b\np2 b a\n", ["--source", "2", "--target", "3"], "b a"),
        ("Pipes\npipe,up,down\np1,a,b\np2,b,a\n", ["--source", "UP", "--target", "down"], "b a"),
        ("a,b,road\nb,c,rail\nb,a,rail\n", [], "b a"),
        ("1 2 1\n2 3 2\n3 1 3\n", [], "3 1"),
    ],
)
def test_names_and_ends(run, text, options, witness):
    assert run(text, "--protect-all", "--witness", *options, name="net.txt") == (0, f"1\n{witness}\n", "")


def test_ways_to_name_the_protected(run, tmp_path):
    text = 'from,to\n"a, b","a, b"\n#1,#1\nc,c\nd,d\ne,e\n'
    (tmp_path / "names").write_text("\ufeff# hospitals\r\na, b\r\n\r\n#1\r\nc, d \r\n")
    assert run(text, "--protect-file", tmp_path / "names")[1] == "4\n"
    assert run(text, "--protect", '"a, b", c', "--protect", "e")[1] == "3\n"
    (tmp_path / "names").write_text("c\nD\n")
    assert "names: line 2: protected vertex 'D'" in run(text, "--protect-file", tmp_path / "names")[2]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PIPES, [], "needs one of --protect"),
        (PIPES, ["--protect", "A", "--protect-all"], "needs one of --protect"),
        (PIPES, ["--protect", "A,07"], "'07' is not in the graph; did you mean '007'"),
        (PIPES, ["--protect", ""], "names no vertex"),
        (PIPES, ["--protect-all", "--source", "id"], "go together"),
        (PIPES, ["--protect-all", "--cost", "size"], "no column called 'size': the columns are 'id', 'from'"),
        (PIPES, ["--protect-all", "--cost", "to"], "a column of vertices"),
        (PIPES, ["--protect-all", "--time-limit", "3"], "is for --cost"),
        (PIPES, ["--protect-all", "--output", "out.graphml"], "needs the same ending"),
        (
            PIPES.replace("0.2", "-2"),
            ["--protect-all", "--cost", "length"],
            "line 5: the cost '-2' is negative",
        ),
        (PIPES.replace("0.2", ""), ["--protect-all", "--cost", "length"], "line 5: the cost is missing"),
        (PIPES.replace("0.2", "nan"), ["--protect-all", "--cost", "length"], "line 5: the cost 'nan' is not"),
        ("from,to,c\na,b,inf\nb,a,inf\n", ["--protect", "a", "--cost", "c"], "cycle"),
        (PIPES.replace("from,to", "up,down"), ["--protect-all"], "--source and --target"),
        (PIPES.partition("\n")[2], ["--protect-all"], "may hold the edges' ids"),
        ("1,10,11\n2,11,12\n3,12,10\n", ["--protect-all"], "may hold the edges' ids"),
        ("pipe,up,down\nx,a,b\nx,b,c\n", ["--protect-all"], "may be a header"),
        ("up,down\n1,2\n2,1\n", ["--protect-all"], "--source and --target"),
        ("source,target,from,to\na,b,c,d\n", ["--protect-all"], "--source and --target"),
        ("from,to\na,b\n\nc,\n", ["--protect-all"], "line 4: an edge needs two vertices"),
        ("a b\nb c\nNew York a\n", ["--protect-all"], "line 3: this row has more than two names"),
        ("a b\nb c\nd\n", ["--protect-all"], "line 3: an edge needs two vertices"),
        ("a b 1\nb c 2\nNew York a 3\n", ["--protect-all"], "line 3: this row has more than two names"),
        ("up,down\na,b\nb,c\nc,a\n", ["--protect-all"], "'up,down' may be a header"),
        ("[TITLE]\nMains\n", ["--protect-all"], "EPANET"),
        ("a\nb\n", ["--protect-all"], "line 1: an edge needs two vertices"),
        ("3 2 1\n1 2\n2 3\n", ["--protect-all"], "looks like the contest's"),
        ("\n", ["--protect-all"], "has no edges"),
    ],
)
def test_bad_networks(run, text, options, message):
    status, out, err = run(text, *options)
    assert (status, out) == (2, "")
    assert message in err


def test_the_input_is_never_overwritten(run, tmp_path):
    for option in "--output", "--removed":
        assert "would be overwritten" in run(PIPES, "--protect-all", option, tmp_path / "net.csv")[2]
        assert (tmp_path / "net.csv").read_text() == PIPES


def test_names_that_look_alike_get_a_notice(run):
    for twin in "mill lane", "Mill\xa0Lane", "Mill Lane\u200b", "Ｍill Lane":
        status, out, err = run(f"from,to\nMill Lane,a\nA,{twin}\n", "--protect-all")
        assert (status, out) == (0, "0\n")
        assert f"'Mill Lane' and {twin!r} look alike, but count as two vertices" in err


def test_a_short_first_row_is_an_edge(run):
    for first in "x y", "x y {}":
        text = f"{first}\na b {{'w': 1}}\nb a {{'w': 2}}\n"
        assert json.loads(run(text, "--protect", "x,a", "--json", name="net.txt")[1])["rows"] == [2]


def test_pyarrow_is_optional(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert run(PIPES, "--protect", "C") == (0, "2\n", "")


def test_standard_input(command):
    assert command("cycles", "--protect", "C", stdin=PIPES) == (0, "2\n", "")


def hard_network():
    rng = random.Random(1)
    edges = nx.grid_2d_graph(25, 25).edges
    rows = "".join(f"{a}-{b},{c}-{d},{rng.randint(1, 999)}\n" for (a, b), (c, d) in edges)
    return "from,to,cost\n" + rows, ",".join(f"{rng.randrange(25)}-{rng.randrange(25)}" for _ in range(60))


def test_an_unproven_cut_is_written_with_a_notice(on_file, tmp_path, monkeypatch):
    text, protected = hard_network()
    options = "--protect", protected, "--cost", "cost", "--time-limit", 0, "--removed", tmp_path / "cut.csv"
    solve = cycles.solve

    def interrupted(*arguments, **options):
        raise cycles.Interrupted(cycles.Cut(**vars(solve(*arguments, **options)) | {"interrupted": True}))

    for expected in 4, 130:
        status, out, err = on_file("cycles", text, *options, name="net.csv")
        assert (status, "not proven cheapest; no cut costs less than" in err) == (expected, True)
        assert int(out) == sum(int(row["cost"]) for row in csv.DictReader((tmp_path / "cut.csv").open()))
        (tmp_path / "cut.csv").unlink()
        monkeypatch.setattr(cycles, "solve", interrupted)


@pytest.mark.parametrize("size", [20, 80_000])
def test_a_table_imports_only_what_its_size_needs(tmp_path, size):
    rng = random.Random(size)
    edges = [(f"node {rng.randrange(size // 2)}", f"node {rng.randrange(size // 2)}") for _ in range(size)]
    (tmp_path / "net.csv").write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in edges))
    program = "import sys; from upsolve import cli; cli.run(sys.argv[1:]); print(*sys.modules)"
    options = ["net.csv", "--protect", ",".join(edges[0]), "--json", "--removed", "cut.csv"]
    printed = subprocess.check_output([sys.executable, "-c", program, "cycles", *options], cwd=tmp_path)
    found, modules = json.loads(printed.splitlines()[0]), set(printed.decode().splitlines()[1].split())
    assert not modules & {"pandas", "networkx", "scipy"}
    assert ("pyarrow" in modules) == (size > 1000)
    assert verify(edges, edges[0], found["removed"]) == cycles.solve(edges, edges[0]).count
    assert found["removed"] == [list(edges[at]) for at in found["rows"]]
    assert list(csv.reader((tmp_path / "cut.csv").open()))[1:] == found["removed"]


def graphml(graph):
    nx.write_graphml(graph, file := io.BytesIO())
    return file.getvalue()


def test_graphml_keeps_everything_else(on_file, tmp_path):
    graph = nx.MultiGraph(name="mains")
    graph.add_node("lonely", height=3.5)
    for one, other, length in ("a", "<b>", 2), ("a", "<b>", 0.1), ("<b>", "é", 0.2), ("é", "a", 7):
        graph.add_edge(one, other, length=length, note=f"{one} & {other}")
    rest, cut = tmp_path / "rest.graphml", tmp_path / "cut.graphml.gz"
    options = "--protect", "a,lonely", "--cost", "Length", "--output", rest, "--removed", cut
    assert on_file("cycles", gzip.compress(graphml(graph)), *options, name="n.graphml.gz") == (0, "0.3\n", "")
    rest, cut = nx.read_graphml(rest), nx.read_graphml(cut)
    assert (dict(rest.nodes(data=True)), rest.name) == (dict(graph.nodes(data=True)), "mains")
    assert sorted(length for *_, length in rest.edges(data="length")) == [2, 7]
    assert {data["note"] for *_, data in cut.edges(data=True)} == {"a & <b>", "<b> & é"}


def test_graphml_from_igraph(on_file, tmp_path):
    graph = igraph.Graph.TupleList([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")])
    graph.write_graphml(str(tmp_path / "made"))
    for name, count in ("a", 1), ("n0", 1), ("d", 0):
        assert on_file("cycles", (tmp_path / "made").read_bytes(), "--protect", name) == (0, f"{count}\n", "")


BARE = '<graphml>\n<key id="c"><default>5</default></key>\n<graph>\n<node id="a"/>\n{}</graph></graphml>'


def test_graphml_defaults(on_file):
    edges = '<edge source="a" target="a"/><edge source="a" target="a"><data key="c"> 2 </data></edge>'
    assert on_file("cycles", BARE.format(edges), "--protect-all", "--cost", "c") == (0, "7\n", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (graphml(nx.DiGraph([(1, 2)])), "this graph is directed"),
        (BARE.format('<edge source="a" target="a" directed="true"/>'), "line 5: this edge is directed"),
        (BARE.format('<edge source="a" target="b"/>'), "line 5: this edge ends at 'b'"),
        (BARE.format('<edge source="a"/>'), "line 5: this <edge> has no target"),
        (BARE.format('<edge source="a" target="a"><data key="c">x</data></edge>'), "line 5: the cost 'x'"),
        (BARE.format("<hyperedge/>"), "hyperedge"),
        (BARE.format("</graph><graph>"), "a second graph"),
        (BARE.format("<a>" * 300), "nested"),
        (BARE.format("<edge"), "line 5: is not well-formed"),
        (graphml(nx.Graph([(1, 2)])), "no edge attribute called 'c'"),
        ('<!DOCTYPE g [<!ENTITY a "aaaa">]>' + BARE.format("&a;"), "XML entity"),
        ("<svg/>", "is not GraphML"),
    ],
)
def test_bad_graphml(on_file, text, message):
    status, _, err = on_file("cycles", text, "--protect-all", "--cost", "c", name="net.graphml")
    assert (status, message in err) == (2, True), err
