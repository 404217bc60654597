"""The steps of automaton.py: the trie, its failure and output links, and the costs filling in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import dist, inf
from typing import NamedTuple

from upsolve.errors import counted
from upsolve.problem.lesson import Lesson, refuse_past, step
from upsolve.problem.tracing import Variables, on_call, on_line, on_return
from upsolve.segment.methods import automaton
from upsolve.segment.methods.automaton import Node
from upsolve.show.graphics import NARROW, Graphic, Point, arrow, badge, box, focused, label, path, text_width
from upsolve.show.story import Key, Rows, Step, StyledText, short, tabled
from upsolve.show.trees import tree_places

MAX_WORD_LETTERS, MAX_TEXT, MAX_MATCHES = 10**6, 5 * 10**6, 3 * 10**7
WHOLE_TRIE = 48  # nodes; of a larger trie, the paths in hand are drawn
DEPTH = 100  # of the deepest node that is drawn
_ACROSS, _DOWN = 40, 52

Words = list[tuple[str, int]]


class Copy(NamedTuple):
    """A node at one step. Nodes are named by their prefixes."""

    cost: float
    fail: str | None  # None until it is linked
    output: str | None


class View(NamedTuple):
    nodes: dict[str, Copy]
    held: Sequence[str]  # the nodes that the step is about, the main one first
    link: tuple[str, str] | None  # and the link, as its field's name and the node that has it


class AutomatonLesson(Lesson):
    program = automaton
    steps_per_stage = 100
    legend = (
        Key("node", "prefix"),
        Key("blue-node", "word, under its cost"),
        Key("dashed", "failure link (to the root if not drawn)"),
        Key("blue-link", "output link"),
        Key("orange-link", "link in hand"),
        Key("ring", "node in hand"),
        Key("orange-tile", "its letters"),
        Key("blue-tile", "best[end]"),
        Key("tile", "other prefixes' costs"),
    )

    def __init__(self, case: tuple[Words, str]) -> None:
        self.words, self.text = self.arguments = case
        refuse_past(MAX_WORD_LETTERS, sum(len(word) for word, _ in self.words), "letters in the words")
        refuse_past(MAX_TEXT, len(self.text), "letters of text")
        if len(self.text) * len({len(word) for word, _ in self.words}) > MAX_MATCHES:
            refuse_past(MAX_MATCHES, _matches(*case), "matches of a word in the text")
        self.whole = _few_prefixes(word for word, _ in self.words)
        self.root = Node(0)
        self.prefixes: dict[Node, str] = {}  # of the nodes that have been linked
        self.best: list[float] = []  # the program's own list, once the text is being read
        self.end, self.state = 0, ""  # how much of the text is read, and the node that it leads to
        self.best_before: float = inf
        if not self.whole:
            self.not_drawn = [f"Of the trie, only the paths in hand are drawn, to a depth of {DEPTH}."]

    def title(self, answer: int) -> str:
        found = "cannot be spelled" if answer < 0 else f"costs {answer}"
        return f"Aho-Corasick: {_quoted(self.text)} {found}"

    def _view(self, held: Sequence[str], link: tuple[str, str] | None = None) -> View:
        nodes = {}
        for word in self.whole or [*held, ""]:
            node: Node | None = self.root
            for depth in range(min(len(word), DEPTH) + 1):
                if node is None:
                    break
                prefix = word[:depth]
                fail = None if node.fail is node else _suffix(prefix, node.fail)
                nodes[prefix] = Copy(node.cost, fail, _suffix(prefix, node.output) if node.output else None)
                node = node.children.get(word[depth : depth + 1])
        return View(nodes, [prefix[:DEPTH] for prefix in held], link)

    def _building(
        self, heading: str, text: str, held: Sequence[str] = (), link: tuple[str, str] | None = None
    ) -> Step:
        view = self._view(held, link)
        return step(heading, text, lambda room: _trie(view, self.whole or view.nodes, 0))

    @on_call("build_trie")
    def begin_trie(self, at: Variables) -> Step:
        text = (
            "The trie has a node for each prefix of a word. It starts as the root, which is the empty prefix."
        )
        return self._building("The trie", text)

    @on_line("node.cost = min(")
    def insert(self, at: Variables) -> Step:
        self.root = at.root
        text = (
            "Follow its letters from the root, adding the nodes that are missing. The last holds its cost, "
            f"{at.cost}."
        )
        if at.node.cost != at.cost:
            text = f"It is there already. Of equal words the cheapest counts, so {at.node.cost} stays."
        return self._building(f"Add {_quoted(at.word)}", text, [at.word])

    @on_call("add_links")
    def begin_links(self, at: Variables) -> Step:
        self.root, self.prefixes = at.root, {at.root: ""}
        text = (
            "A node's failure link leads to its longest proper suffix in the trie. Its output link leads "
            "to the longest that is a whole word. Suffixes are shorter, so breadth-first order has theirs "
            "ready."
        )
        return self._building(
            "The links", text, [word for word, _ in self.words[:3]] if not self.whole else ()
        )

    @on_line("node.fail = fail")
    def link_failure(self, at: Variables) -> Step:
        parent = self.prefixes[at.parent]
        prefix = self.prefixes[at.node] = parent + at.letter
        fail = _suffix(prefix, at.fail)
        text = "A single letter has no proper suffix but the empty one."
        if parent:
            found = f"{_named(fail[:-1])} is the first that does" if fail else "none does"
            text = (
                f"Follow failure links from its parent, {_quoted(parent)}, to a node that goes on with "
                f"{_quoted(at.letter)}: {found}."
            )
        return self._building(
            f"{_quoted(prefix)} fails to {_named(fail)}", text, [prefix, fail], ("fail", prefix)
        )

    @on_line("node.output =")
    def link_output(self, at: Variables) -> Step | None:
        if at.node.output is None:
            return None
        prefix = self.prefixes[at.node]
        output, fail = _suffix(prefix, at.node.output), _suffix(prefix, at.fail)
        text = "Its failure link leads to a whole word, so its output link leads there too."
        if output != fail:
            text = (
                f"Its failure link leads to {_quoted(fail)}, which is no word, so it takes that node's "
                "output link. Skipping such nodes is what keeps the search fast."
            )
        heading = f"The nearest word in {_quoted(prefix)} is {_quoted(output)}"
        return self._building(heading, text, [prefix, output, fail], ("output", prefix))

    @on_call("cheapest")
    def begin_costs(self, at: Variables) -> Step:
        self.best = [0]
        text = (
            "best[end] is the least cost of the first `end` letters: a shorter prefix's cost, and then one "
            "word. The automaton's node is the longest suffix so far that is in the trie, and lists the "
            "words that end there."
        )
        table: Rows = ()
        if self.whole:
            nodes = self._view([]).nodes
            rows = [
                (short(prefix), _named(node.fail or ""), _quoted(node.output) if node.output else "")
                for prefix, node in nodes.items()
                if node.fail
            ]
            table = tabled(("node", "fails to", "output"), rows) if rows else ()
        return self._reading("The costs", text, [""])._replace(grid=table)

    def _reading(
        self, heading: str, text: str, held: Sequence[str], link: tuple[str, str] | None = None
    ) -> Step:
        view, end = self._view(held, link), self.end
        costs = {at: self.best[at] for at in range(max(0, end - DEPTH), end + 1)}
        return step(heading, text, partial(self._at_work, view, costs, end))

    @on_line("node = node.fail")
    def fall_back(self, at: Variables) -> Step | None:
        if not self.best:
            return None  # the links are still being made
        before, self.state = self.state, _suffix(self.state, at.node)
        text = (
            f"The next letter is {_quoted(at.letter)}, and no word goes on so from {_quoted(before)}. The "
            "failure link keeps the longest suffix that might, without reading anything again."
        )
        return self._reading(
            f"Fall back to {_named(self.state)}", text, [self.state, before], ("fail", before)
        )

    @on_line("node = advance(")
    def read(self, at: Variables) -> Step:
        self.best, self.end, self.best_before = at.best, at.end, inf
        self.state = self.text[at.end - at.node.depth : at.end]
        words = "No word ends here, so this prefix has no spelling."
        if at.node.cost < inf:
            words = "It is a word, and output links lead to any shorter ones that end here."
        elif at.node.output:
            words = "It is no word, but its output link leads to one that ends here."
        heading = f"Read {_quoted(at.letter)}, letter {at.end}"
        return self._reading(heading, f"The node is now {_named(self.state)}. {words}", [self.state])

    @on_line("best[end] = min(")
    def relax(self, at: Variables) -> Step:
        word, start = _suffix(self.state, at.word), at.end - at.word.depth
        text = (
            f"It follows the first {counted(start, 'letter')}, which cannot be spelled, so it is of no use."
        )
        if at.total < inf:
            verdict = (
                "the least so far" if at.total < self.best_before else f"no less than {self.best_before}"
            )
            text = (
                f"best[{start}] + its cost is {at.best[start]} + {at.word.cost} = {at.total}, which is "
                f"{verdict}."
            )
        self.best_before = at.best[at.end]
        longer, node = None, at.node
        while node is not at.word:
            longer, node = _suffix(self.state, node), node.output
        held, link = ([word], None) if longer is None else ([word, longer], ("output", longer))
        return self._reading(f"{_quoted(word)} ends at {at.end}", text, held, link)

    @on_return("cheapest")
    def end_costs(self, at: Variables) -> None:
        self.best, self.end = at.best, len(self.text)

    @on_return("solve")
    def finish(self, at: Variables) -> Step:
        text = f"That is best[{self.end}], the least cost of the whole text."
        if at.result < 0:
            text = f"best[{self.end}] is still infinite: no sequence of words spells the whole text."
        ends = range(max(0, self.end - 24), self.end + 1)
        grid = [
            [StyledText(""), *(StyledText(short(self.text[end - 1 : end]), "soft") for end in ends)],
            [StyledText("best", "soft"), *(StyledText(_cost(self.best[end])) for end in ends)],
        ]
        return self._reading(f"The answer is {at.result}", text, [])._replace(grid=grid)

    def _at_work(self, view: View, costs: dict[int, float], end: int, room: int) -> Iterator[Graphic]:
        """The text with its costs, above the trie. A phone has room only for the paths in hand."""
        if room <= NARROW and view.held:
            paths = {
                prefix: node
                for prefix, node in view.nodes.items()
                if any(one.startswith(prefix) for one in view.held)
            }
            view = view._replace(nodes=paths)
        yield from _trie(view, view.nodes, 92)
        pitch = max(28, *(text_width(_cost(cost), 12) + 8 for cost in costs.values()))
        count, matched = max(2, int(min(room, 460) / pitch)), len(view.held[0]) if view.held else 0
        first = max(0, min(end + 2, len(self.text) + 1) - count)
        for along, at in enumerate(range(first, min(first + count, len(self.text) + 1))):
            x = along * pitch - 14
            yield label("soft", x + pitch / 2, -10, str(at) if at < 1000 or at == end else "", 12)
            if at:
                yield label("strong", x + pitch / 2, 11, short(self.text[at - 1]), 15)
            if end - matched < at <= end:
                yield box("orange-tile", x, 0, pitch, 23)
            tile = box("blue-tile" if at == end else "tile", x, 23, pitch, 23)
            yield from focused(tile, Graphic("frame", (x, -16, x, 0))) if at == end else [tile]
            if at in costs:
                yield label("ink", x + pitch / 2, 35, _cost(costs[at]), 12)


def _trie(view: View, paths: Iterable[str], top: float) -> Iterator[Graphic]:
    """The nodes of `view`, each where it will be once all the `paths` are in the trie."""
    across = max(_ACROSS, *(text_width(_cost(node.cost), 12) + 6 for node in view.nodes.values()))
    slots = _slots(tuple(paths))
    places = {prefix: (depth * across, top + slot * _DOWN) for prefix, (slot, depth) in slots.items()}
    right, bottom = (max(place[axis] for place in places.values()) for axis in (0, 1))
    yield Graphic("frame", (-18, top - 30, right + 18, bottom + 30))
    for number, prefix in enumerate(view.held):
        x, y = places[prefix]
        ring = box("ring", x - 16, y - 16, 32, 32, 6 if view.nodes[prefix].cost < inf else 16)
        yield from focused(ring if number == 0 else Graphic("frame", ring.bounds))
    for prefix, node in view.nodes.items():
        x, y = places[prefix]
        if prefix:
            parent_x, parent_y = places[prefix[:-1]]
            yield path("line", "M{}L{} {}", (parent_x, parent_y), (parent_x, y), (x, y))
        if node.cost < inf:
            yield from badge("blue-node", "inverse", x, y, short(prefix[-1]), 12, 3)
            yield label("blue", x, y - 24, _cost(node.cost), 12)
        else:
            yield from badge("node", "ink", x, y, short(prefix[-1:]) or "ε", 12)
        for kind, target in ("fail", node.fail), ("output", node.output):
            in_hand = view.link == (kind, prefix)
            if target in view.nodes and (target or in_hand):
                styles = ("dashed", "arrowhead") if kind == "fail" else ("blue-link", "blue-head")
                bow = min(16, 8 + dist(places[prefix], places[target]) / 12) * (1 if kind == "fail" else 1.8)
                yield from arrow(
                    *(("orange-link", "orange-head") if in_hand else styles), (x, y), places[target], bow
                )


def _slots(paths: Sequence[str]) -> dict[str, Point]:
    children: dict[str, dict[str, None]] = defaultdict(dict)
    for word in paths:
        for depth in range(len(word)):
            children[word[:depth]][word[: depth + 1]] = None
    return tree_places("", children.__getitem__, centred=False)


def _few_prefixes(words: Iterable[str]) -> list[str]:
    """Every prefix of the words, or none if they are too many to draw."""
    prefixes = {"": None}
    for word in words:
        prefixes |= dict.fromkeys(word[:depth] for depth in range(1, min(len(word), WHOLE_TRIE) + 1))
        if len(prefixes) > WHOLE_TRIE:
            return []
    return list(prefixes)


def _matches(words: Words, text: str) -> int:
    """How often the program's inner loop would run. Counting that takes only linear time."""
    node = automaton.build_trie(words)
    automaton.add_links(node)
    ending_at: dict[Node | None, int] = {None: 0}
    queue = [node]
    for parent in queue:
        ending_at[parent] = (parent.cost < inf) + ending_at[parent.output]
        queue += parent.children.values()
    total = 0
    for letter in text:
        node = automaton.advance(node, letter)
        total += ending_at[node]
    return total


def _suffix(prefix: str, node: Node) -> str:
    return prefix[len(prefix) - node.depth :]


def _quoted(text: str) -> str:
    return f"“{short(text)}”"


def _named(prefix: str) -> str:
    return _quoted(prefix) if prefix else "the root"


def _cost(cost: float) -> str:
    return str(cost) if cost < inf else "∞"


LESSON = AutomatonLesson
