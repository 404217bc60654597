"""The steps of memo.py: each position's key, its value, and the subtrees that the memo saves."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from math import factorial, inf, prod

from upsolve.errors import counted
from upsolve.game.methods import memo
from upsolve.game.methods.staircase import GameLesson, Scores
from upsolve.game.picture import PLAYERS, outcome
from upsolve.problem.lesson import step
from upsolve.problem.tracing import Variables, on_call, on_line, on_return
from upsolve.show.graphics import NARROW, Graphic, badge, box, focused, label, line, text_width
from upsolve.show.story import Key, Step, TextGrid, short, tabled
from upsolve.show.trees import tree_places

_WHOLE_TREE = 32  # calls; of a larger tree, those near the current one are drawn
_TOP_LEVELS = 4  # drawn at the end
_LEVEL = 46


@dataclass(eq=False)
class Call:
    """A node of the search tree. Times are the lesson's clock."""

    key: int
    lengths: tuple[int, ...]
    parent: "Call | None"
    began: int
    ended: float = inf
    value: int = 0
    looked_up: bool = False
    children: list["Call"] = field(default_factory=list)

    @property
    def depth(self) -> int:
        return sum(self.lengths)

    @property
    def move(self) -> tuple[int, int] | None:
        if self.parent is None:
            return None
        return next((row, old) for row, old in enumerate(self.parent.lengths) if old != self.lengths[row])


class MemoLesson(GameLesson):
    program = memo
    legend = (
        Key("blue-tile", "taken"),
        Key("orange-tile", "just taken"),
        Key("blue", "row's length", sample="2"),
        Key("node", "key"),
        Key("orange-node", "key found in the memo"),
        Key("strong", "value", sample="=5"),
        Key("ring", "this call"),
    )

    def __init__(self, tables: tuple[Scores, Scores]) -> None:
        super().__init__(tables)
        self.calls: list[Call] = []
        self.open: Call | None = None
        self.clock = 0
        self.below: dict[int, int] = {}  # by key, the calls that plain minimax makes under a position

    def title(self, answer: int) -> str:
        return f"Minimax with a memo: {outcome(answer)}"

    @on_call("solve")
    def begin(self, at: Variables) -> Step:
        text = (
            "The taken cells form a staircase, so the rows' lengths are the whole position. Its value is "
            "First's points less Second's from there on: First makes it as large as possible, and Second "
            "as small."
        )
        return step("The search", text, lambda room: self._position((0,) * self.height))

    def _call(self, at: Variables) -> Call:
        call = Call(at.key, tuple(at.lengths), self.open, self.clock)
        self.calls.append(call)
        if self.open:
            self.open.children.append(call)
        return call

    def _step(self, call: Call, heading: str, text: str, table: TextGrid = ()) -> Step:
        self.clock += 1
        return step(heading, text, partial(self._drawn, call, self.clock - 1), table)

    def _keyed(self, call: Call) -> str:
        lengths = short(" ".join(map(str, call.lengths)), 40)
        return f"The lengths {lengths}, as digits in base {self.width + 1}, give key {short(call.key)}."

    def _arrival(self, call: Call, first: bool) -> str:
        return f"{PLAYERS[first]} tries {call.move}" if call.move else "The empty board"

    @on_line("outcomes = []")
    def enter(self, at: Variables) -> Step:
        self.open = call = self._call(at)
        text = f"{self._keyed(call)} It is not in the memo, so try each move of {PLAYERS[not at.first]}."
        return self._step(call, self._arrival(call, at.first), text)

    @on_line("return memo[key]")
    def look_up(self, at: Variables) -> Step:
        call = self._call(at)
        call.ended, call.value, call.looked_up = self.clock, at.memo[at.key], True
        why = "The board is full, so nothing more is scored: the value is 0."
        if saved := self.below.get(at.key):
            why = (
                "Another order of moves led here before, and who took which cell does not change what is "
                f"left. The memo gives {call.value}, and saves a subtree of {counted(saved, 'call')}."
            )
        return self._step(call, self._arrival(call, at.first), f"{self._keyed(call)} {why}")

    @on_line("memo[key] = best")
    def store(self, at: Variables) -> Step:
        assert self.open
        call, self.open = self.open, self.open.parent
        call.ended, call.value = self.clock, at.best
        self.below[at.key] = sum(1 + self.below.get(child.key, 0) for child in call.children)
        totals = zip(call.children, at.outcomes, strict=True)
        rows = [(child.move, total - child.value, child.value, total) for child, total in totals]
        choice = "First's points add, and First takes the largest total."
        if not at.first:
            choice = "Second's points subtract, and Second takes the smallest total."
        table = tabled(("move", "gain", "rest", "total"), rows, at.outcomes.index(at.best))
        return self._step(
            call, f"Key {short(at.key)} has value {at.best}", f"{choice} The memo keeps it.", table
        )

    @on_return("solve")
    def end(self, at: Variables) -> Step:
        # The hook length formula counts the orders in which the board can be filled.
        hooks = prod(row + column + 1 for row in range(self.height) for column in range(self.width))
        games = factorial(self.height * self.width) // hooks
        plain = (
            counted(games, "whole game") if games < 10**12 else f"over 10^{len(str(games)) - 1} whole games"
        )
        text = (
            f"That is the empty board's value, so {outcome(at.result)}. The memo holds "
            f"{counted(len(at.memo), 'position')}, each valued once. Without it, minimax would play out "
            f"{plain}."
        )
        self.calls[0].ended, self.calls[0].value = min(self.calls[0].ended, self.clock), at.result
        return self._step(self.calls[0], f"The answer is {at.result}", text)

    def _position(self, lengths: tuple[int, ...]) -> Iterator[Graphic]:
        yield from self.board(lengths)
        for row, length in enumerate(lengths):
            yield label("blue", self.width * self.side + 6, (row + 0.5) * self.side, str(length), 13, "start")

    def _drawn(self, call: Call, time: int, room: int) -> Iterator[Graphic]:
        yield from self._position(call.lengths)
        right, bottom = self.width * self.side + 24, self.height * self.side
        beside = room > NARROW or right < 120
        yield from self._tree(call, time, *((right + 16, 0) if beside else (0, bottom + 28)), room)
        if call.move:
            yield from focused(self.tile("orange-tile", *call.move))
        yield from focused(Graphic("frame", (-20, -16, right, bottom)))

    def _tree(self, call: Call, time: int, left: float, top: float, room: int) -> Iterator[Graphic]:
        """All the calls so far of a small search; or else those near this one, and at the end the top."""
        whole = room > NARROW and len(self.calls) <= _WHOLE_TREE
        is_over = self.calls[0].ended <= time
        route = [call]
        while route[-1].parent and len(route) < (3 if room > NARROW else 2):
            route.append(route[-1].parent)

        def children(node: Call) -> list[Call]:
            if is_over and not whole:
                return node.children if node.depth < _TOP_LEVELS else []
            return [child for child in node.children if whole or (node in route and child.began <= time)]

        places = tree_places(self.calls[0] if whole else route[-1], children, centred=False)
        wide = max(28, *(text_width(short(node.key, 12), 12) + 10 for node in places))
        pitch = wide + 8 + max(text_width(f"={node.value}", 12) for node in places)
        points = {
            node: (left + wide / 2 + slot * pitch, top + depth * _LEVEL)
            for node, (slot, depth) in places.items()
        }
        slots, levels = (max(place[axis] for place in places.values()) for axis in (0, 1))
        if not (whole or is_over):
            levels = 3 if room > NARROW else 2
        width = max((slots + 1) * pitch, room * 0.85 - left)  # a steady frame, as the tree comes and goes
        yield Graphic("frame", (left, top - 16, left + width, top + levels * _LEVEL + 16))
        for node, (x, y) in points.items():
            if node.began > time:
                continue
            if node.parent in points:
                yield line("line", points[node.parent], (x, y))
            styles = ("orange-node", "inverse") if node.looked_up else ("node", "ink")
            yield from badge(*styles, x, y, short(node.key, 12), 12)
            if node.ended <= time:
                yield label("strong", x + wide / 2 + 2, y, f"={node.value}", 12, "start")
        x, y = points[call]
        ring = box("ring", x - wide / 2 - 1, y - 15, wide + 2, 30, 15)
        yield from focused(ring._replace(bounds=(x - wide / 2, y - 15, x - wide / 2 + pitch, y + 15)))


LESSON = MemoLesson
