"""The steps of automaton.py: the trie, its failure and output links, and the costs filling in."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import inf

from upsolve.errors import counted
from upsolve.problem.lesson import Lesson, refuse_past, step
from upsolve.problem.tracing import Variables, on_call, on_line, on_return
from upsolve.segment.methods import automaton
from upsolve.segment.methods.automaton import Node
from upsolve.segment.methods.trie_drawing import Copy, View, reading, trie, written
from upsolve.show.story import Key, Step, StyledText, TextGrid, short, tabled

MAX_WORD_LETTERS, MAX_TEXT, MAX_MATCHES = 10**6, 5 * 10**6, 3 * 10**7
WHOLE_TRIE = 48  # nodes; of a larger trie, the step's paths are drawn
DEPTH = 100  # of the deepest node that is drawn

Words = list[tuple[str, int]]


class AutomatonLesson(Lesson):
    program = automaton
    steps_per_stage = 100
    legend = (
        Key("node", "prefix"),
        Key("blue-node", "word, with its cost"),
        Key("faint-link", "failure link"),
        Key("blue-link", "output link"),
        Key("orange-link", "this link"),
        Key("ring", "this node"),
        Key("orange-tile", "its letters"),
        Key("blue-tile", "best[end]"),
        Key("tile", "best"),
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
            self.not_drawn = [f"Of the trie, only the step's paths are drawn, to a depth of {DEPTH}."]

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
        return step(heading, text, lambda room: trie(view, self.whole or view.nodes, 0, room))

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
        table: TextGrid = ()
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
        return step(heading, text, partial(reading, self.text, view, costs, end))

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
        held = [self.state, *([_suffix(self.state, at.node.output)] if at.node.output else [])]
        heading = f"Read {_quoted(at.letter)}, letter {at.end}"
        return self._reading(heading, f"The node is now {_named(self.state)}. {words}", held)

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
            [StyledText("best", "soft"), *(StyledText(written(self.best[end])) for end in ends)],
        ]
        return self._reading(f"The answer is {at.result}", text, [])._replace(grid=grid)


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


LESSON = AutomatonLesson
