"""Aho-Corasick on a double array: finds the words that end at each position of a text.

Letters are renumbered from 1 as *labels*, commonest first; 0 is any other letter. State s is the *node*
`nodes[4 * s : 4 * s + 4]`: its base, its label, its failure state and its list. Its child by a label is
state base + label, if that state has that label. The root is state 0, has base 0 and has a child for every
label, so the search for a child always ends. An unused node is all zeros, and so acts as the root.

A *list* is the number of the first of some *entries* that lie side by side: the words that end in that
state, longest first. Entry e is 16 bytes: `entries[4 * e]`, minus the word's length; `entries[4 * e + 1]`,
the entries left in the list; and the cost, `costs[2 * e + 1]`. `words[e]` is its id. List 0 is for an
unknown letter, and list 1 is empty.
"""

from __future__ import annotations

import cython as cy

if cy.compiled:
    from cython.cimports.upsolve.runtime.primitives import check_signals, prefetch
else:
    from upsolve.runtime.primitives import check_signals, prefetch

LANES = cy.declare(cy.const[cy.int], 16)
COMMON = cy.declare(cy.const[cy.int], 256)  # labels whose pairs stay in the cache


class Automaton:
    def __init__(self, tables: dict[str, memoryview], longest: int, floating: bool) -> None:
        self.labels, self.nodes, self.words = tables["labels"], tables["nodes"], tables["words"]
        self.entries = tables["entries"]
        raw = tables["entries"].cast("B")
        self.whole_costs, self.float_costs = raw.cast("q"), raw.cast("d")
        self.longest, self.floating = longest, floating

    def label_of(self, code: cy.uint) -> cy.Py_ssize_t:
        return self.labels[code] if code < len(self.labels) else 0

    def advance(self, state: cy.Py_ssize_t, label: cy.Py_ssize_t) -> cy.Py_ssize_t:
        child = self.slot(state, label)
        while self.nodes[4 * child + 1] != label:
            state = self.nodes[4 * state + 2]
            child = self.slot(state, label)
        return child

    def scan(self, codes: cy.uint[::1], size: cy.Py_ssize_t, ending: cy.int[::1]) -> cy.int:
        """Set `ending[p]` to the list for the first p of `size` letters."""
        if size >= LANES * (4 * self.longest + 8):
            return self.scan_lanes(codes, size, ending)
        if self.write_labels(codes, size, ending) > COMMON:
            return self.scan_pairs(size, ending)
        state: cy.Py_ssize_t = 0
        for at in range(size):
            state = self.advance(state, ending[at + 1]) if ending[at + 1] else 0
            found: cy.Py_ssize_t = self.nodes[4 * state + 3]
            ending[at + 1] = found
            prefetch(cy.address(self.entries[4 * found]))
            prefetch(cy.address(self.nodes[4 * cy.cast(cy.Py_ssize_t, self.nodes[4 * state + 2])]))
            if at & 0xFFFFF == 0xFFFFF:
                check_signals()
        return 0

    def write_labels(self, codes: cy.uint[::1], size: cy.Py_ssize_t, labels: cy.int[::1]) -> cy.Py_ssize_t:
        """Write from `labels[1]`, and return the highest."""
        highest: cy.Py_ssize_t = 0
        for at in range(size):
            labels[at + 1] = self.label_of(codes[at])
            highest = max(highest, labels[at + 1])
        return highest

    def scan_pairs(self, size: cy.Py_ssize_t, ending: cy.int[::1]) -> cy.int:
        """`scan` for a large alphabet, whose nodes are far apart. `ending` comes with the labels.

        Most states there depend on the last two letters alone, so they can all be loaded at once. A state
        is deeper only if three letters in a row start a word, or if the state before it is deeper too.
        """
        for at in range(1, size):
            prefetch(cy.address(self.nodes[4 * self.slot(ending[at], ending[at + 1])]))
        after: cy.Py_ssize_t = 0
        for at in range(size, 1, -1):
            label: cy.Py_ssize_t = ending[at]
            pair = self.slot(ending[at - 1], label)
            exists: cy.Py_ssize_t = self.nodes[4 * pair + 1] == label
            pair = label ^ ((label ^ pair) & -exists)  # GCC would branch on a conditional
            prefetch(cy.address(self.nodes[4 * self.slot(pair, after)]))
            ending[at], after = pair, label
        state: cy.Py_ssize_t = 0
        before: cy.Py_ssize_t = 0  # the state for the two letters before
        for at in range(1, size + 1):
            pair = ending[at]
            label = self.nodes[4 * pair + 1]
            triple = self.slot(before, label)
            deeper: cy.int = (self.nodes[4 * triple + 1] == label) * (triple != pair) + (state != before)
            state = self.advance(state, label) if deeper * label else pair
            found: cy.Py_ssize_t = self.nodes[4 * state + 3]
            ending[at], before = found, pair
            prefetch(cy.address(self.entries[4 * found]))
            if at & 0xFFFFF == 0:
                check_signals()
        return 0

    def slot(self, state: cy.Py_ssize_t, label: cy.Py_ssize_t) -> cy.Py_ssize_t:
        """Where a state's child would be. `nodes` has room for any label after any base."""
        return self.nodes[4 * state] + label

    def scan_lanes(self, codes: cy.uint[::1], size: cy.Py_ssize_t, ending: cy.int[::1]) -> cy.int:
        """Scan several stretches in turn, so that their cache misses overlap.

        A state depends only on the last `longest` letters, so each stretch starts that much early. What it
        gets wrong there, the stretch before it overwrites later.
        """
        states = cy.declare(cy.Py_ssize_t[16])
        starts = cy.declare(cy.Py_ssize_t[16])
        step: cy.Py_ssize_t = (size - self.longest) // LANES + 1
        for lane in range(LANES):
            states[lane], starts[lane] = 0, min(lane * step, size - step - self.longest)
        for offset in range(step + self.longest):
            for lane in range(LANES):
                at = starts[lane] + offset
                state = states[lane] = self.advance(states[lane], self.label_of(codes[at]))
                ending[at + 1] = self.nodes[4 * state + 3]
                label = self.label_of(codes[at + 1])  # `codes` has one spare item
                prefetch(cy.address(self.nodes[4 * self.slot(state, label)]))
                prefetch(cy.address(self.nodes[4 * cy.cast(cy.Py_ssize_t, self.nodes[4 * state + 2])]))
            if offset & 0xFFFF == 0xFFFF:
                check_signals()
        return 0

    def is_sound(self, word_count: cy.Py_ssize_t, steepest: cy.double, rooted: cy.uchar[::1]) -> bool:
        """Whether tables from a file keep every index and cost in range, and end every search.

        `rooted` has a zero for each state.
        """
        states, count = len(self.nodes) // 4, len(self.words)
        alphabet: cy.Py_ssize_t = 0
        sound: cy.bint = states > 0 and count > 1 and len(self.entries) == 4 * count
        for code in range(len(self.labels)):
            sound &= self.labels[code] >= 0
            alphabet = max(alphabet, self.labels[code])
        if not sound or alphabet >= states or not 1 <= self.longest <= states or self.nodes[0]:
            return False
        for label in range(alphabet + 1):
            sound &= self.nodes[4 * label + 1] == label
        for entry in range(count):
            sound &= -self.longest <= self.entries[4 * entry] < 0 and -1 <= self.words[entry] < word_count
            sound &= 0 <= self.entries[4 * entry + 1] <= count - entry
            cost: cy.double = self.whole_costs[2 * entry + 1]
            if self.floating:
                cost = self.float_costs[2 * entry + 1]
            sound &= max(cost, -cost) <= -steepest * (1 + 1e-13) * self.entries[4 * entry]
        for state in range(states):
            sound &= (
                0 <= self.nodes[4 * state] < states - alphabet and 0 <= self.nodes[4 * state + 2] < states
            )
            sound &= 0 <= self.nodes[4 * state + 3] < count
        if not sound:
            return False
        rooted[0] = 1
        for state in range(states):
            above, steps = state, self.longest
            while not rooted[above]:
                above, steps = self.nodes[4 * above + 2], steps - 1
                if steps < 0:
                    return False
            above = state
            while not rooted[above]:
                rooted[above], above = 1, self.nodes[4 * above + 2]
        return True
