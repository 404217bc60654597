"""The steps of a solution: the cheapest cost of each prefix, and the pieces or what blocks the text."""

from collections.abc import Iterator
from functools import cached_property, partial

from upsolve.errors import counted
from upsolve.segment.evidence import Piece, Stretch
from upsolve.segment.solver import Lexicon, Segmentation
from upsolve.show.graphics import Graphic, badge, box, label, line, path, text_width
from upsolve.show.story import Rows, Step, Story, StyledText, short

MAX_WORDS = 4  # shown for each prefix


def describe(subject: Segmentation | tuple[Lexicon, str]) -> Story:
    """For a spelling, or for a lexicon and a text that it may not be able to spell."""
    if isinstance(subject, Segmentation):
        stretch = Stretch(subject._lexicon, subject.text, subject)
    else:
        stretch = Stretch(*subject, subject[0].solve(subject[1]))
    best, text = stretch.best, stretch.text
    ends = range(stretch.first + 1, stretch.last + 1) if stretch.lexicon is not None else range(0)
    ways = {end: stretch.arrivals(end) for end in ends}
    drawing = _Drawing(stretch, [piece for pieces in ways.values() for piece in pieces[:MAX_WORDS]])
    method = (
        "A spelling of a prefix is a spelling of a shorter prefix, and then one word. So work from the left: "
        "the empty prefix costs 0, and every other one takes the cheapest of the words that end it."
    )
    steps = [Step("The method", method, partial(drawing.upto, stretch.first))] if ways else []
    steps += [_prefix(stretch, end, pieces, drawing) for end, pieces in ways.items()]
    left_out, not_drawn = [], []
    if stretch.last - stretch.first < stretch.size:
        shown = f"{stretch.first:,} to {stretch.last:,} of {stretch.size:,}"
        left_out.append(f"Prefixes {shown} are shown, and the rest are left out.")
    if hidden := sum(len(pieces[MAX_WORDS:]) for pieces in ways.values()):
        not_drawn.append(f"At most {MAX_WORDS} words are drawn for each prefix, which leaves out {hidden:,}.")
    legend = [("blue-line", "chosen word"), ("line", "other word"), ("dashed", "ends here")]
    legend.append(("node", "cheapest cost so far"))
    if best is None:
        title = f"{_quoted(text)} cannot be spelled"
        steps.append(Step("Where it gets stuck", _blocked(stretch), drawing.result, _pieces(stretch)))
    else:
        count = counted(len(best.pieces), "piece")
        title = f"{_quoted(text)} is spelled by {count}, at a cost of {_amount(best.cost)}"
        steps.append(Step("The pieces", _chosen(stretch, best), drawing.result, _pieces(stretch)))
    return Story(title, steps, legend if ways else legend[:1], left_out, not_drawn)


def _amount(cost: float | None) -> str:
    if isinstance(cost, float):
        return f"{cost:.2f}".removesuffix(".00") if 0.1 <= abs(cost) < 1e12 else f"{cost:.3g}"
    return "–" if cost is None else str(cost)


def _quoted(text: str) -> str:
    return f"“{short(text, 32)}”"


def _name(piece: Piece) -> str:
    return short(piece.word.replace(" ", "␣") or "·") + " (unknown)" * piece.unknown


def _prefix(stretch: Stretch, end: int, pieces: list[Piece], drawing: "_Drawing") -> Step:
    start, cost = max(0, end - 24), stretch.cost(end)
    name = f"Prefix {end}, “{'…' * bool(start)}{stretch.letters(start, end)[-48:]}”"
    draw = partial(drawing.upto, end)
    if cost is None:
        why = "No word ends here."
        if pieces:
            why = f"{_quoted(pieces[0].word)} ends here, but what comes before it cannot be spelled."
        return Step(f"{name}: no spelling", why, draw)
    table = [[StyledText(words, "soft") for words in ("last word", "before it", "its cost", "total")]]
    usable = [piece for piece in pieces if stretch.cost(piece.start) is not None]
    for piece in usable[:MAX_WORDS]:
        before, style = stretch.cost(piece.start), "" if table[1:] else "blue"
        amounts = map(_amount, (before, piece.cost, before + piece.cost))
        table.append([StyledText(words, style) for words in (_name(piece), *amounts)])
    more = len(usable) - MAX_WORDS
    text = f"The table leaves out {counted(more, 'word')}, none cheaper." if more > 0 else ""
    return Step(f"{name}: {_amount(cost)}", text, draw, table)


def _pieces(stretch: Stretch) -> Rows:
    rows = [[StyledText(_name(piece), "blue"), StyledText(_amount(piece.cost))] for piece in stretch.path]
    return rows and [[StyledText("piece", "soft"), StyledText("cost", "soft")], *rows]


def _chosen(stretch: Stretch, best: Segmentation) -> str:
    least = stretch.cost(stretch.size)
    if least is None:
        return "The lexicon did not travel with this result, so only its own pieces are known."
    if best.cost != least:
        return (
            f"These cost {_amount(best.cost)} in all. The cheapest spelling is another, at {_amount(least)}."
        )
    return (
        f"Following the cheapest last words back from the end gives these. They cost {_amount(least)} in all."
    )


def _blocked(stretch: Stretch) -> str:
    at, text = stretch.lattice.source_index(stretch.furthest), stretch.text
    reach = "Not even the first letter can be spelled."
    if at:
        cost = _amount(stretch.cost(stretch.furthest))
        reach = f"It can be spelled for {counted(at, 'letter')} of {len(text):,}, at a cost of {cost}."
    word, matched = stretch.nearest_miss()
    if not word:
        cause = f"No word starts with {_quoted(text[at])}, the letter at index {at}."
    elif at + matched == len(text):
        cause = f"No word fits at index {at}: the nearest, {_quoted(word)}, runs past the end of the text."
    else:
        cause = (
            f"No word fits at index {at}: the nearest, {_quoted(word)}, needs {_quoted(word[matched])} "
            f"at index {at + matched}, where the text has {_quoted(text[at + matched])}."
        )
    return f"{reach} {cause}" + " No word from a shorter spelled prefix gets past there either." * bool(at)


class _Drawing:
    """The text runs in rows, with a node between letters. Chosen pieces arch above, and other words below."""

    LANE = 24

    def __init__(self, stretch: Stretch, words: list[Piece]) -> None:
        self.stretch = stretch
        others = sorted(
            set(words) - set(stretch.path), key=lambda piece: (piece.end - piece.start, piece.start)
        )
        self.costs = {at: _amount(stretch.cost(at)) for at in range(stretch.first, stretch.last + 1)}
        amounts = [*self.costs.values(), *(_amount(piece.cost) for piece in words)]
        self.step = max(56, 40 + max(text_width(amount, 11) for amount in amounts))
        letters = max(1, stretch.last - stretch.first)
        rows = -(-letters // max(int(600 / self.step), round((3 * letters) ** 0.5)))
        self.per_row = -(-letters // rows)
        self.lanes = dict.fromkeys(stretch.path, -1)
        taken: dict[int, set[int]] = {}  # the letters that each lane passes
        for piece in others:
            letters_under = set(range(max(piece.start, stretch.first), piece.end))
            lane = next(
                lane for lane in range(1, len(others) + 1) if not taken.get(lane, set()) & letters_under
            )
            taken.setdefault(lane, set()).update(letters_under)
            self.lanes[piece] = lane
        self.rows: dict[range, float] = {}  # each row's letters, and its height on the page
        y = 0.0
        for start in range(stretch.first, stretch.first + letters, self.per_row):
            row = range(start, min(start + self.per_row, stretch.last))
            self.rows[row] = y
            y += 96 + self.LANE * max((lane for lane, under in taken.items() if under & set(row)), default=0)

    def _arch(self, piece: Piece, style: str, ink: str) -> Iterator[Graphic]:
        lane = self.lanes[piece]
        for row, y in self.rows.items():
            low, high = max(piece.start, row.start), min(piece.end, row.stop)
            if low >= high:
                continue
            left, right = (low - row.start) * self.step, (high - row.start) * self.step
            level, bend = y + (-34 if lane < 0 else 10 + lane * self.LANE), self.step * 0.35
            # Where it goes on in another row, it runs level past the edge.
            rise = (
                [(left, y), (left, level), (left + bend, level)]
                if low == piece.start
                else [(left - 14, level)] * 3
            )
            fall = (
                [(right - bend, level), (right, level), (right, y)]
                if high == piece.end
                else [(right + 14, level)] * 3
            )
            yield path(style, "M{}Q{} {}L{}Q{} {}", *rise, *fall)
            word = "?" if piece.unknown else short(_name(piece), 4 * (high - low) + 1)
            text = word if piece.cost is None else f"{word} {_amount(piece.cost)}"
            size, middle = (14.0 if lane < 0 else 12.0), (left + right) / 2
            size = min(size, size * (right - left - 2) / text_width(text, size))
            if lane < 0:
                yield label(ink, middle, level - 13, text, size)
            else:
                width = text_width(text, size) + 2
                yield box("blank", middle - width / 2, level - 7, width, 14, 5)
                yield label(ink, middle, level, text, size)

    @cached_property
    def _letters(self) -> list[Graphic]:
        graphics = []
        for row, y in self.rows.items():
            for along, at in enumerate(row):
                letter = short(self.stretch.letters(at, at + 1).replace(" ", "␣"), 5) or "·"
                size = min(20, 20 * 26 / max(1, text_width(letter, 20)))
                graphics.append(label("strong", (along + 0.5) * self.step, y - 1, letter, size))
        return graphics

    def _nodes(self, last: int, marked: set[int]) -> Iterator[Graphic]:
        for row, y in self.rows.items():
            for along, at in enumerate(range(row.start, row.stop + 1)):
                styles = ("blue-node", "inverse") if at in marked else ("node", "ink")
                text = self.costs[at] if at <= last and self.stretch.lexicon is not None else ""
                yield from badge(*styles, along * self.step, y, text, 11, 3 if at in marked else None)

    def upto(self, end: int) -> Iterator[Graphic]:
        """With the prefixes up to `end` costed, and the words that end there picked out."""
        yield from self._letters
        yield from self._nodes(end, {end})
        winner = self.stretch.arrivals(end)[:1] if self.stretch.cost(end) is not None else []
        for piece in self.lanes:
            if piece in winner:
                yield from self._arch(piece, "blue-line", "blue")
            else:
                yield from self._arch(
                    piece, *(("dashed", "strong") if piece.end == end else ("line", "soft"))
                )

    def result(self) -> Iterator[Graphic]:
        stretch = self.stretch
        yield from self._letters
        yield from self._nodes(stretch.last, {0} | {at for piece in stretch.path for at in piece[:2]})
        for piece, lane in self.lanes.items():
            yield from self._arch(piece, *(("blue-line", "blue") if lane < 0 else ("line", "soft")))
        for row, y in self.rows.items():
            if stretch.best is None and stretch.furthest in row:
                x = (stretch.furthest - row.start + 0.5) * self.step
                yield box("orange-tile", x - 16, y - 18, 32, 36, 6)
                yield line("orange-line", (x, y - 19), (x, y - 38))
                yield label("orange", x, y - 47, "stuck", 14)
