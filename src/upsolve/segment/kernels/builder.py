"""Builds the tables that automaton.py describes, one depth of the trie at a time."""

from __future__ import annotations

import cython as cy

from upsolve.runtime.memory import grown, require, zeros

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals, prefetch, trailing_zeros
    from cython.cimports.upsolve.segment.kernels.automaton import Automaton
else:
    from upsolve.runtime.primitives import check_signals, prefetch, trailing_zeros
    from upsolve.segment.kernels.automaton import Automaton

ALL_BITS = cy.declare(cy.ulonglong, int("F" * 16, 16))


def build(
    codes: memoryview, offsets: memoryview, costs: memoryview, absent: object, unknown_cost: object
) -> tuple[dict[str, memoryview], int]:
    """The tables, and the longest word's length. Word w is codes[offsets[w]:offsets[w + 1]], never empty.

    Words that cost `absent` are left out. `codes` is overwritten.
    """
    builder = Builder(codes, offsets, costs)
    builder.start(absent, unknown_cost)
    while builder.groups:
        builder.deepen()
    tables = builder.tables
    tables["nodes"] = tables["nodes"][: 4 * (builder.last_base + builder.alphabet + 1)]
    tables["entries"], tables["words"] = (
        tables["entries"][: 4 * builder.count],
        tables["words"][: builder.count],
    )
    return tables, max(1, builder.depth - 1)


@cy.cfunc
def relabel(codes: cy.uint[::1]) -> tuple:
    """Replace each code by its label. Returns the table of labels, and how many there are."""
    highest: cy.uint = 0
    for at in range(len(codes)):
        highest = max(highest, codes[at])
    table = zeros("i", highest + 1)
    labels: cy.int[::1] = table
    for at in range(len(codes)):
        labels[codes[at]] += 1
    by_count = sorted([(-labels[code], code) for code in range(len(labels)) if labels[code]])
    for label, (_, letter) in enumerate(by_count, 1):
        table[letter] = label
    for at in range(len(codes)):
        codes[at] = labels[codes[at]]
    return table, len(by_count)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
@cy.overflowcheck(False)
def bits_from(bitmap: cy.ulonglong[::1], at: cy.Py_ssize_t) -> cy.ulonglong:
    return bitmap[at >> 6] >> (at & 63) | (bitmap[(at >> 6) + 1] << 1 << (63 - (at & 63)) & ALL_BITS)


@cy.final
@cy.cclass
class Builder:
    tables: dict[str, memoryview]
    bitmaps: list[memoryview]
    automaton: Automaton
    letters: cy.uint[::1]
    offsets: cy.const[cy.int][::1]
    whole_costs: cy.const[cy.longlong][::1]  # only those of the dictionary's own type are read
    float_costs: cy.const[cy.double][::1]
    floating: cy.bint
    alphabet: cy.Py_ssize_t

    nodes: cy.int[::1]
    taken: cy.ulonglong[::1]  # a bit for each node in use
    bases: cy.ulonglong[::1]  # and for each base: two states with one base would share children
    cursors: cy.longlong[::1]  # where to look for a base, by the bit length of the number of children
    last_base: cy.Py_ssize_t
    entries: cy.int[::1]
    entry_whole: cy.longlong[::1]  # an entry's second half, likewise
    entry_float: cy.double[::1]
    entry_words: cy.int[::1]
    count: cy.Py_ssize_t

    # The states at this depth: group g is state `states[g]`, with the words alive[bounds[g]:bounds[g + 1]].
    depth: cy.Py_ssize_t
    groups: cy.Py_ssize_t
    alive: cy.int[::1]
    states: cy.int[::1]
    bounds: cy.int[::1]
    ahead: cy.int[::1]  # the next label of each word alive; 0 where it ends
    # The same for the next depth, as far as it is made.
    next_groups: cy.Py_ssize_t
    next_alive: cy.int[::1]
    next_states: cy.int[::1]
    next_bounds: cy.int[::1]
    tally: cy.int[::1]  # by label; all zeros between groups
    children: cy.int[::1]

    def __init__(self, codes: memoryview, offsets: memoryview, costs: memoryview) -> None:
        labels, self.alphabet = relabel(codes)
        self.letters, self.offsets, self.floating = codes, offsets, costs.format == "d"
        self.whole_costs, self.float_costs = costs.cast("B").cast("q"), costs.cast("B").cast("d")
        room = len(codes) + 2  # a word's list has an entry for each letter at most
        self.tables = {"labels": labels, "nodes": zeros("i", 0), "entries": zeros("i", 4 * room)}
        self.tables["words"] = self.entry_words = zeros("i", room)
        self.entries, raw = self.tables["entries"], self.tables["entries"].cast("B")
        self.entry_whole, self.entry_float = raw.cast("q"), raw.cast("d")
        self.bitmaps = [zeros("Q", 0), zeros("Q", 0)]
        self.make_room(len(codes) + 2 * self.alphabet + 256)
        self.cursors, self.last_base, self.depth = zeros("q", 33), 0, 0
        self.tally, self.children = zeros("i", self.alphabet + 1), zeros("i", self.alphabet + 1)
        size = len(costs) + 2
        self.alive, self.states, self.bounds = zeros("i", size), zeros("i", size), zeros("i", size)
        self.next_alive, self.next_states = zeros("i", size), zeros("i", size)
        self.next_bounds, self.ahead = zeros("i", size), zeros("i", size)

    @cy.cfunc
    def make_room(self, states: cy.Py_ssize_t) -> cy.int:
        require(16 * states, "this dictionary")
        self.nodes = self.tables["nodes"] = grown(self.tables["nodes"], 4 * states)
        self.bitmaps = [grown(bitmap, states // 64 + 2) for bitmap in self.bitmaps]
        self.taken, self.bases = self.bitmaps
        self.automaton = Automaton(self.tables, 1, self.floating)
        return 0

    @cy.cfunc
    def start(self, absent: object, unknown_cost: object) -> cy.int:
        for label in range(self.alphabet + 1):
            self.take(label, label)
        self.bases[0] = 1
        self.entries[0] = self.entries[4] = self.entry_words[0] = self.entry_words[1] = -1
        self.count = 2
        if unknown_cost is not None:
            self.entries[1] = 1
            costs = self.tables["entries"].cast("B").cast("d" if self.floating else "q")
            costs[1] = unknown_cost  # type: ignore[call-overload]
        left_out: cy.double = absent
        present: cy.Py_ssize_t = 0
        for word in range(len(self.whole_costs)):
            self.alive[present] = word
            if self.floating:
                present += self.float_costs[word] != left_out
            else:
                present += self.whole_costs[word] != left_out
        self.groups, self.bounds[1] = 1, present
        return 0

    @cy.cfunc
    def deepen(self) -> cy.int:
        self.next_groups = 0
        if self.bounds[self.groups] < 64:  # not worth letting go of the GIL
            self.expand_all()
        else:
            with cy.nogil:
                self.expand_all()
        self.alive, self.next_alive = self.next_alive, self.alive
        self.states, self.next_states = self.next_states, self.states
        self.bounds, self.next_bounds = self.next_bounds, self.bounds
        self.groups, self.depth = self.next_groups, self.depth + 1
        return check_signals()

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def expand_all(self) -> cy.int:
        for index in range(self.bounds[self.groups]):
            word = self.alive[index]
            at = self.offsets[word] + self.depth
            self.ahead[index] = self.letters[at] if at < self.offsets[word + 1] else 0
        for group in range(self.groups):
            if group + 8 < self.groups:
                soon: cy.Py_ssize_t = self.nodes[4 * cy.cast(cy.Py_ssize_t, self.states[group + 8]) + 2]
                prefetch(cy.address(self.nodes[4 * soon]))
                soon = self.nodes[4 * cy.cast(cy.Py_ssize_t, self.states[group + 4]) + 2]
                soon = self.nodes[4 * soon] + self.ahead[self.bounds[group + 4]]
                prefetch(cy.address(self.nodes[4 * soon]))
            self.expand(self.states[group], self.bounds[group], self.bounds[group + 1])
            if group & 0xFFFF == 0xFFFF:
                check_signals()
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def expand(self, state: cy.Py_ssize_t, low: cy.Py_ssize_t, high: cy.Py_ssize_t) -> cy.int:
        """Finish a state and make its children. Its failure state is shallower, so is finished already."""
        cheapest: cy.Py_ssize_t = -1
        children: cy.Py_ssize_t = 0
        label: cy.Py_ssize_t
        for index in range(low, high):
            label = self.ahead[index]
            if label:
                self.children[children] = label
                children += self.tally[label] == 0
                self.tally[label] += 1
            elif cheapest < 0 or self.is_cheaper(self.alive[index], cheapest):
                cheapest = self.alive[index]
        failure: cy.Py_ssize_t = self.nodes[4 * state + 2]
        shorter = self.nodes[4 * failure + 3]
        if cheapest >= 0:  # a letter that is a word is not unknown as well
            shorter = self.add_list(cheapest, shorter if self.depth > 1 else 1)
        self.nodes[4 * state + 3] = shorter
        if not children:  # every search would fail here, so stand in for the failure state
            self.nodes[4 * state], self.nodes[4 * state + 2] = (
                self.nodes[4 * failure],
                self.nodes[4 * failure + 2],
            )
            return 0
        base: cy.Py_ssize_t = self.place(children) if state else 0
        self.nodes[4 * state] = base
        for index in range(children):
            label = self.children[index]
            self.take(base + label, label)
            self.nodes[4 * (base + label) + 2] = self.automaton.advance(failure, label) if state else 0
            first = self.next_bounds[self.next_groups]
            self.next_states[self.next_groups] = base + label
            self.next_groups += 1
            self.next_bounds[self.next_groups] = first + self.tally[label]
            self.tally[label] = first
        for index in range(low, high):
            label = self.ahead[index]
            if label:
                self.next_alive[self.tally[label]] = self.alive[index]
                self.tally[label] += 1
        for index in range(children):
            self.tally[self.children[index]] = 0
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def is_cheaper(self, word: cy.Py_ssize_t, other: cy.Py_ssize_t) -> cy.bint:
        if self.floating:
            return self.float_costs[word] < self.float_costs[other]
        return self.whole_costs[word] < self.whole_costs[other]

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def take(self, state: cy.Py_ssize_t, label: cy.Py_ssize_t) -> cy.void:
        self.nodes[4 * state + 1] = label
        self.taken[state >> 6] |= cy.cast(cy.ulonglong, 1) << (state & 63)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def add_list(self, word: cy.Py_ssize_t, shorter: cy.Py_ssize_t) -> cy.int:
        """A new list: `word`, and then a copy of the list `shorter`."""
        first = self.count
        left: cy.Py_ssize_t = self.entries[4 * shorter + 1]
        self.entries[4 * first], self.entries[4 * first + 1] = -self.depth, left + 1
        self.entry_words[first] = word
        if self.floating:
            self.entry_float[2 * first + 1] = self.float_costs[word]
        else:
            self.entry_whole[2 * first + 1] = self.whole_costs[word]
        for entry in range(left):
            copy, original = first + 1 + entry, shorter + entry
            self.entries[4 * copy], self.entries[4 * copy + 1] = self.entries[4 * original], left - entry
            self.entry_words[copy] = self.entry_words[original]
            if self.floating:
                self.entry_float[2 * copy + 1] = self.entry_float[2 * original + 1]
            else:
                self.entry_whole[2 * copy + 1] = self.entry_whole[2 * original + 1]
        self.count += left + 1
        return first

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def place(self, children: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """An unused base at which all the children are free, trying 64 bases at a time.

        A cursor never goes back, which keeps the build linear; smaller families fill the gaps.
        """
        family: cy.Py_ssize_t = 0
        while children >> family:
            family += 1
        base: cy.Py_ssize_t = self.cursors[family]
        while True:
            if 4 * (base + self.alphabet + 128) > len(self.nodes):
                with cy.gil:
                    self.make_room(len(self.nodes) // 2)
            blocked: cy.ulonglong = self.bases[base >> 6]
            for index in range(children):
                blocked |= bits_from(self.taken, base + self.children[index])
                if blocked == ALL_BITS:
                    break
            if blocked != ALL_BITS:
                break
            base += 64
        self.cursors[family] = base
        base += trailing_zeros(blocked ^ ALL_BITS)
        self.bases[base >> 6] |= cy.cast(cy.ulonglong, 1) << (base & 63)
        self.last_base = max(self.last_base, base)
        return base


def steepest(offsets: cy.const[cy.int][::1], costs: memoryview, absent: cy.double) -> float:
    """The most that a word costs or pays for each of its letters."""
    whole: cy.const[cy.longlong][::1] = costs.cast("B").cast("q")
    floats: cy.const[cy.double][::1] = costs.cast("B").cast("d")
    floating: cy.bint = costs.format == "d"
    most: cy.double = 0
    for word in range(len(whole)):
        cost: cy.double = floats[word] if floating else cy.cast(cy.double, whole[word])
        if cost != absent:
            most = max(most, abs(cost) / (offsets[word + 1] - offsets[word]))
    return most


def rises_strictly(offsets: cy.const[cy.int][::1]) -> bool:
    rising: cy.bint = True
    for word in range(len(offsets) - 1):
        rising &= offsets[word] < offsets[word + 1]
    return rising
