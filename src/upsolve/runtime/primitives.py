"""What primitives.pxd provides, for kernels that run uncompiled."""


def prefetch(address: object) -> None:
    """Start loading a cache line."""


def prefetch_far(address: object) -> None:
    """The same, but only into the second-level cache, which can wait for more lines at once."""


def trailing_zeros(word: int) -> int:
    return (word & -word).bit_length() - 1


def load_word(data: memoryview, at: int) -> int:
    """Eight bytes as one little-endian number."""
    return int.from_bytes(data[at : at + 8], "little")


def same_bytes(data: memoryview, one: int, other: int, size: int) -> bool:
    return data[one : one + size] == data[other : other + size]


def store_codes(text: str, codes: memoryview, at: int) -> None:
    """Write the code points of a text that is not empty."""
    codes[at : at + len(text)] = memoryview(text.encode("utf-32-le", "surrogatepass")).cast("I")


def check_signals() -> None:
    """Raise KeyboardInterrupt if Ctrl-C was pressed."""
