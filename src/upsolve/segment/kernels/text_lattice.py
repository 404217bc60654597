"""The lattice of real text, which always has a spelling.

A *character* here is what no cut may fall in: a grapheme cluster or a number, of one letter or more.
`shapes[p]` is negative inside one; otherwise it has the next character's kind (see shapes.py), whether it
is a separator, and its script. Beside the dictionary's words, these are edges:

- a character that is no word, and a separator at a price of its own;
- an unknown word: up to `LONGEST_GUESS` characters of one script, or more if they start where it does;
- any piece with an 's after it, which then is no piece alone;
- the user's own words, which match their very digits and pay nothing for their shape.

Of two with one span the cheaper counts, under the word's id if either has one.

Each edge also pays the weights of the positions in it and at its end. Any path to p pays `keeping[p]`, the
cost of cutting nowhere, plus the signed weight of each cut. So the search adds only the latter.
"""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import filled, require, zeros

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals, prefetch
    from cython.cimports.upsolve.segment.kernels.automaton import Automaton
    from cython.cimports.upsolve.segment.kernels.lattice import Lattice
    from cython.cimports.upsolve.segment.kernels.shapes import weigh_cuts, zero_numbers
else:
    from upsolve.runtime.primitives import check_signals, prefetch
    from upsolve.segment.kernels.automaton import Automaton
    from upsolve.segment.kernels.lattice import Lattice
    from upsolve.segment.kernels.shapes import weigh_cuts, zero_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from upsolve.segment.lexicon.settings import Settings

SEPARATOR = cy.declare(cy.const[cy.int], 8)
SCRIPT_SHIFT = cy.declare(cy.const[cy.int], 4)  # script 0 makes no unknown words
SHAPE_BITS = {"separator": SEPARATOR, "script": 1 << SCRIPT_SHIFT}
LONGEST_GUESS = cy.declare(cy.const[cy.int], 32)
UNREACHED = cy.declare(cy.const[cy.longlong], 0x4000000000000000)
INFINITY = cy.declare(cy.double, float("inf"))


@cy.final
@cy.cclass
class TextLattice(Lattice):
    """`choices[p]` is the last piece of the cheapest spelling: an entry, or else minus its length."""

    def __init__(
        self, automaton: Automaton, settings: Settings, own: Automaton | None = None, own_costs: object = ()
    ) -> None:
        """`own` finds the words of `settings.own_words`, and `own_costs` has their costs."""
        self.has_unknown_words = settings.unknown_word is not None
        unknown_word = settings.unknown_word or (0.0, 0.0)
        self.word_cost, self.letter_cost = unknown_word
        self.has_separators = settings.separator_cost is not None
        self.separator_cost = settings.separator_cost or 0
        self.joins_possessives = settings.joins == "possessives"
        self.weighs_cuts, self.zeroes_numbers = settings.weighs_cuts, settings.zero_numbers
        self.weighed, self.has_own = False, own is not None
        if own is not None:
            self.own, self.own_ids, self.own_costs = own, filled("i", list(settings.own_words)), own_costs
        self.composed = zeros("I", 0)
        Lattice.__init__(self, automaton, settings.ties == "shortest")

    def allocate(self, room: cy.Py_ssize_t) -> cy.int:
        require((52 if self.weighs_cuts else 32) * room, f"a text of about {room * 8 // 9:,} letters")
        self.shapes, self.choices = zeros("i", room + 2), zeros("i", room + 2)
        self.script_starts, self.own_ending = zeros("i", 2 * room + 2), zeros("i", room + 2)
        self.weights, self.keeping = zeros("d", room + 1), zeros("d", room + 1)
        return Lattice.allocate(self, room)

    def search(self) -> cy.int:
        size = self.size
        if self.has_own:
            self.own.scan(self.codes, size, self.own_ending)
        if self.zeroes_numbers:
            zero_numbers(self.shapes, size, self.codes)
        self.automaton.scan(self.codes, size, self.ending)
        if not self.automaton.floating:
            for end in range(1, size + 1):
                self.edge_count = 0
                self.add_words(end)
                self.settle(end)
                if end & 0x7FFF == 0:
                    check_signals()
            return 0
        self.weighed = self.weighs_cuts and weigh_cuts(self.shapes, size, self.choices, self.weights)
        if self.weighed:
            keeping: cy.double = 0
            for end in range(1, size + 1):
                keeping -= min(self.weights[end], 0.0)
                self.keeping[end] = keeping
        self.relax_floats()
        if self.weighed:
            for end in range(1, size + 1):
                self.float_best[self.margin + end] += self.keeping[end]
        return 0

    def relax_floats(self) -> cy.int:
        """What `settle` would do at each position, but with the usual edges never listed."""
        size = self.size
        only_words: cy.bint = not (
            self.joins_possessives or self.has_own or self.has_separators or self.weighed
        )
        start: cy.Py_ssize_t = 0
        while start < size:
            stop = min(size, start + 0x8000)
            # One letter of no script, as in Chinese: a shape is negative inside a character.
            while (
                only_words
                and start < stop
                and not self.shapes[start] >> SCRIPT_SHIFT
                and self.shapes[start + 1] >= 0
            ):
                start += 1
                self.relax_words(start, INFINITY, -1, -0.0)  # adding -0.0 is compiled away
            if start < stop:
                start = self.relax_script(start)
            else:
                check_signals()
        return 0

    def relax_words(
        self, end: cy.Py_ssize_t, cheapest: cy.double, choice: cy.Py_ssize_t, weight: cy.double
    ) -> cy.void:
        """Cost a position by the dictionary's words, unless `choice` is cheaper."""
        here = self.margin + end
        entry: cy.Py_ssize_t = self.ending[end]
        last: cy.Py_ssize_t = entry + self.automaton.entries[4 * entry + 1]
        prefetch(
            cy.address(
                self.automaton.entries[4 * cy.cast(cy.Py_ssize_t, self.ending[min(end + 12, self.size)])]
            )
        )
        # From the longest word to the shortest. Trying that again in a short list beats a mispredicted branch.
        for step in range(max(last - entry, 3)):
            word = min(entry + step, last - 1)
            reach: cy.Py_ssize_t = self.automaton.entries[4 * word]
            total = self.float_best[here + reach] + self.automaton.float_costs[2 * word + 1]
            named = word if self.needs_ids else reach
            wins: cy.Py_ssize_t = total <= cheapest if self.shortest_wins else total < cheapest
            choice ^= (choice ^ named) & -wins  # GCC would branch on a conditional
            cheapest = min(cheapest, total)
        self.float_best[here], self.choices[end] = cheapest + weight, choice

    def relax_script(self, script_start: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """Cost the positions after `script_start` for as long as the script lasts, and return the last.

        `script_starts[2 * p]` is where the script of the character before p began, and the next item is how
        many characters ago that was.
        """
        script = self.shapes[script_start] >> SCRIPT_SHIFT
        guesses: cy.bint = script and self.has_unknown_words
        start = script_start  # of the character that ends here
        characters: cy.Py_ssize_t = 0  # since `script_start`
        guess: cy.double = INFINITY  # the cheapest total whose last piece is an unknown word, of any length
        guess_start, guess_size = start, characters
        for end in range(script_start + 1, self.size + 1):
            if end & 0x7FFF == 0:
                check_signals()
            if self.shapes[end] < 0:
                self.float_best[self.margin + end] = INFINITY
                continue
            unknown_start, unknown_cost = start, INFINITY
            listed: cy.bint = self.joins_possessives and self.ends_possessive(end)
            if guesses:
                characters += 1
                self.script_starts[2 * end], self.script_starts[2 * end + 1] = script_start, characters
                fresh = self.float_best[self.margin + start] + self.word_cost
                guess_start = start if fresh <= guess else guess_start
                guess_size = 1 if fresh <= guess else guess_size + 1
                guess = min(guess, fresh) + self.letter_cost
                unknown_start, unknown_cost = guess_start, self.word_cost + guess_size * self.letter_cost
                listed |= guess_size > LONGEST_GUESS and guess_start != script_start  # then it is no edge
            elif self.has_separators and self.shapes[start] & SEPARATOR:
                unknown_cost = self.separator_cost
            weight = self.weights[end] if self.weighed else 0.0
            if listed or end - start > 1 or (self.has_own and self.own_ending[end]):
                self.edge_count = 0
                if listed:
                    self.add_unweighed_edges(end)
                else:
                    self.add_words(end)
                    self.offer(unknown_start, unknown_cost, 0, self.edge_count)
                self.settle(end)
                self.float_best[self.margin + end] += weight
            else:
                unknown = self.float_best[self.margin + unknown_start] + unknown_cost
                self.relax_words(end, unknown, unknown_start - end, weight)
            start = end
            if self.shapes[end] >> SCRIPT_SHIFT != script or not (script or self.joins_possessives):
                break
        return start

    def settle(self, end: cy.Py_ssize_t) -> cy.int:
        """Cost a position by the best of the listed edges."""
        whole: cy.longlong = UNREACHED
        cheapest: cy.double = INFINITY
        chosen: cy.Py_ssize_t = end - 1
        for edge in range(self.edge_count):
            start: cy.Py_ssize_t = self.edge_starts[edge]
            wins_tie: cy.bint = (start > chosen) == self.shortest_wins
            if self.automaton.floating:
                total = self.float_best[self.margin + start] + self.edge_float[edge]
                if total < cheapest or (total == cheapest and wins_tie):
                    cheapest, chosen = total, start
            elif self.whole_best[self.margin + start] < UNREACHED:
                exact = self.whole_best[self.margin + start] + self.edge_whole[edge]
                if exact < whole or (exact == whole and wins_tie):
                    whole, chosen = exact, start
        if self.automaton.floating:
            self.float_best[self.margin + end] = cheapest
        else:
            self.whole_best[self.margin + end] = whole
        self.choices[end] = chosen - end
        return 0

    def trace(self, trail: cy.int[::1]) -> cy.Py_ssize_t:
        end = self.size
        steps: cy.Py_ssize_t = 0
        while end > 0:
            trail[2 * steps], trail[2 * steps + 1] = end, 0
            if self.needs_ids:
                prefetch(cy.address(self.automaton.words[max(self.choices[end], 0)]))
            end = self.winning_start(end)
            steps += 1
        trail[2 * steps] = 0
        if not self.needs_ids:
            return steps
        for step in range(steps):  # apart from the walk, so that these cache misses overlap
            end = trail[2 * step]
            if self.choices[end] >= 0:
                trail[2 * step + 1] = self.automaton.words[self.choices[end]]
            else:
                self.edge_count = 0
                self.add_words(end)
                edge = self.find_edge(trail[2 * step + 2], 0, self.edge_count)
                trail[2 * step + 1] = self.edge_words[edge] if edge >= 0 else -1
            if step & 0x7FFF == 0x7FFF:
                check_signals()
        return steps

    def winning_start(self, end: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """A choice at a reached position starts at one, since its total is finite."""
        choice: cy.Py_ssize_t = self.choices[end]
        return end + (self.automaton.entries[4 * choice] if choice >= 0 else choice)

    def character_before(self, end: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """Where it starts. Position 0 is never inside a character."""
        start = end - 1
        while self.shapes[start] < 0:
            start -= 1
        return start

    def count_characters(
        self, start: cy.Py_ssize_t, end: cy.Py_ssize_t, enough: cy.Py_ssize_t
    ) -> cy.Py_ssize_t:
        count: cy.Py_ssize_t = 0
        while start < end and count < enough:
            count += self.shapes[start] >= 0
            start += 1
        return count

    def find_edge(self, start: cy.Py_ssize_t, first: cy.Py_ssize_t, last: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """Among the edges from `first` to before `last`; -1 if none starts there."""
        for edge in range(first, last):
            if self.edge_starts[edge] == start:
                return edge
        return -1

    def offer(
        self, start: cy.Py_ssize_t, cost: cy.double, first: cy.Py_ssize_t, last: cy.Py_ssize_t
    ) -> cy.int:
        """Add an unknown, or lower the cost of the edge that `find_edge` finds."""
        edge = self.find_edge(start, first, last)
        if edge >= 0:
            self.edge_float[edge] = min(self.edge_float[edge], cost)
        else:
            self.add_edge(start, -1, 0)
            self.edge_float[self.edge_count - 1] = cost
        return 0

    def add_words(self, end: cy.Py_ssize_t) -> cy.int:
        if self.shapes[end] < 0:
            return 0
        first = self.edge_count
        entries: cy.Py_ssize_t = self.ending[end]
        for entry in range(entries, entries + self.automaton.entries[4 * entries + 1]):
            start = end + self.automaton.entries[4 * entry]
            if start >= 0 and self.shapes[start] >= 0:
                self.add_edge(start, self.automaton.words[entry] if self.needs_ids else 0, entry)
        if self.has_own:
            self.add_own_words(end, first)
        start = self.character_before(end)
        if self.find_edge(start, first, self.edge_count) < 0:
            self.add_edge(start, -1, 0)
        if self.has_separators and self.shapes[start] & SEPARATOR:
            self.offer(start, self.separator_cost, first, self.edge_count)
        return 0

    def add_own_words(self, end: cy.Py_ssize_t, first: cy.Py_ssize_t) -> cy.int:
        """Each takes the place of the word with its span. One that was removed leaves that place empty."""
        entries: cy.Py_ssize_t = self.own_ending[end]
        for entry in range(entries, entries + self.own.entries[4 * entries + 1]):
            start, word = end + self.own.entries[4 * entry], self.own.words[entry]
            if self.shapes[start] < 0:
                continue
            edge = self.find_edge(start, first, self.edge_count)
            if edge >= 0:
                self.edge_count -= 1
                self.move_edge(self.edge_count, edge)
            if self.own_costs[word] < INFINITY:
                refund = self.keeping[end - 1] - self.keeping[start] if self.weighed else 0.0
                self.add_edge(start, self.own_ids[word], 0)
                self.edge_float[self.edge_count - 1] = self.own_costs[word] - refund
        return 0

    def add_pieces(self, end: cy.Py_ssize_t) -> cy.int:
        """Add the words, known and unknown."""
        first = self.edge_count
        self.add_words(end)
        if self.has_unknown_words and self.shapes[self.character_before(end)] >> SCRIPT_SHIFT:
            script_start, characters = self.script_starts[2 * end], self.script_starts[2 * end + 1]
            start, last = end, self.edge_count
            for size in range(1, min(characters - 1, LONGEST_GUESS) + 1):
                start = self.character_before(start)
                self.offer(start, self.word_cost + size * self.letter_cost, first, last)
            self.offer(script_start, self.word_cost + characters * self.letter_cost, first, last)
        return 0

    def ends_possessive(self, end: cy.Py_ssize_t) -> cy.bint:
        """Whether an 's ends here, after something other than a separator or another 's."""
        if end < 3 or self.codes[end - 2] != 39 or self.codes[end - 1] != 115:
            return False
        if end > 3 and self.codes[end - 4] == 39 and self.codes[end - 3] == 115:
            return False
        if self.shapes[end - 2] < 0 or self.shapes[end - 1] < 0:
            return False
        return not self.shapes[self.character_before(end - 2)] & SEPARATOR

    def add_possessives(self, end: cy.Py_ssize_t) -> cy.int:
        """Fill the empty list where an 's ends. It costs the less of one piece and two."""
        self.add_pieces(end - 1)
        apostrophe = self.edge_float[self.find_edge(end - 2, 0, self.edge_count)]
        self.edge_count = 0
        self.add_pieces(end)
        suffix = (
            apostrophe + self.edge_float[self.find_edge(end - 1, 0, self.edge_count)]
        )  # every character has an edge
        words: cy.Py_ssize_t = 0
        for edge in range(self.edge_count):
            if self.edge_starts[edge] == end - 2:
                suffix = min(suffix, self.edge_float[edge])
            elif self.edge_starts[edge] < end - 2:
                self.move_edge(edge, words)
                words += 1
        self.edge_count = words
        self.add_pieces(end - 2)
        stems, self.edge_count = self.edge_count, words
        for stem in range(words, stems):  # `offer` overwrites only stems that have been read
            self.offer(self.edge_starts[stem], self.edge_float[stem] + suffix, 0, words)
        return 0

    def add_unweighed_edges(self, end: cy.Py_ssize_t) -> cy.int:
        if self.joins_possessives and self.ends_possessive(end):
            return self.add_possessives(end)
        return self.add_pieces(end)

    def add_edges(self, end: cy.Py_ssize_t) -> cy.int:
        if self.shapes[end] < 0:
            return 0
        self.add_unweighed_edges(end)
        if self.weighed:
            for edge in range(self.edge_count):
                inside = self.keeping[end - 1] - self.keeping[self.edge_starts[edge]]
                self.edge_float[edge] += inside + max(self.weights[end], 0.0)
        return 0
