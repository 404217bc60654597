"""An online judge: its limits, and how it calls a solution."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from upsolve.result import Record

Parameter = Literal["int", "string", "int[]", "string[]"]


class Method(NamedTuple):
    """What a judge calls where solutions are classes. It returns an integer."""

    site: Literal["topcoder", "leetcode"]  # whose conventions the class follows
    class_name: str
    name: str
    parameters: tuple[Parameter, ...]
    arguments: Callable[[Any], Sequence[int | str | Sequence[int] | Sequence[str]]]  # of a case


class Judge(Record):
    """A site that sets the problem. The defaults are assumed wherever its own limits are unknown."""

    name: str
    size: int = 0  # the largest, as shapes count it
    value: int = 0  # the largest score or cost
    seconds: float = 2
    memory: int = 256  # MB
    stack: int | None = None  # MB; None where only the memory limit bounds it
    time_factors: Mapping[str, float] = MappingProxyType({})  # by language, in place of the usual ones
    cpp_standard: str = "gnu++20"
    requires_witness: bool = False
    strict: bool = False  # whether its checker refuses +7, 07, CRLF, and an edge with its ends swapped
    method: Method | None = None
