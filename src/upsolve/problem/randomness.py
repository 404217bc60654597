"""Random numbers for the generators: the same for a seed on every platform and in every version.

Number i is SplitMix64's mix of the seed and i, so that NumPy can compute many at once.
"""

from typing import Any

import numpy
from numpy import uint64
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

_ALL = 2**64 - 1
_STRIDE = 0x9E3779B97F4A7C15
_MIXERS = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_BATCH = 1 << 14  # stays in the cache


def _mixed(word: Any, kind: Any) -> Any:
    """Of an int, or of an array of uint64."""
    word = (word ^ word >> kind(30)) * kind(_MIXERS[0]) & kind(_ALL)
    word = (word ^ word >> kind(27)) * kind(_MIXERS[1]) & kind(_ALL)
    return word ^ word >> kind(31)


class SplitMix:
    def __init__(self, seed: int) -> None:
        self.state: int = _mixed(seed, int)

    def randint(self, low: int, high: int) -> int:
        """A number from `low` to `high`, both included."""
        self.state = self.state + _STRIDE & _ALL
        return low + int(_mixed(self.state, int)) % (high - low + 1)

    def integers(self, low: int, high: int, count: int, kind: DTypeLike = numpy.int64) -> Array:
        """What `count` calls of `randint` would give."""
        rolled = numpy.empty(count, kind)
        for start in range(0, count, _BATCH):
            part = rolled[start : start + _BATCH]
            part[:] = (self._words(len(part)) % uint64(high - low + 1)).view(numpy.int64) + low
        return rolled

    def bits(self, count: int) -> Array:
        return numpy.unpackbits(self._words(-(-count // 64)).astype("<u8").view(numpy.uint8), count=count)

    def distinct(self, count: int, below: int) -> Array:
        """`count` different numbers from 0 to `below - 1`, in random order."""
        if below <= _BATCH:
            return numpy.argsort(self._words(below), kind="stable")[:count].astype(numpy.int64)
        # Scrambling 0, 1, 2... by steps that can each be undone gives no number twice, and needs no sort.
        bits, keys = (below - 1).bit_length(), self._words(4)
        parts, found = [numpy.empty(0, uint64)], 0
        while found < count:
            words = numpy.arange((len(parts) - 1) * _BATCH, len(parts) * _BATCH, dtype=uint64)
            for key in keys:
                words = (words + key) * uint64(_MIXERS[0]) & uint64(2**bits - 1)
                words ^= words >> uint64(bits // 2)
            parts.append(words[words < below])
            found += len(parts[-1])
        return numpy.concatenate(parts)[:count].view(numpy.int64)

    def _words(self, count: int) -> Array:
        states = numpy.arange(1, count + 1, dtype=uint64) * uint64(_STRIDE) + uint64(self.state)
        self.state = self.state + count * _STRIDE & _ALL
        words: Array = _mixed(states, uint64)
        return words
