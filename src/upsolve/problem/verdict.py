"""The judgement on one output."""

from upsolve.result import Result

ACCEPTED, WRONG_ANSWER, BAD_WITNESS, MALFORMED = "accepted", "wrong answer", "bad witness", "malformed output"
ICPC_ACCEPTED, ICPC_REJECTED = 42, 43


class Verdict(Result):
    """True only if the output is accepted."""

    kind: str
    """One of "accepted", "wrong answer", "bad witness" and "malformed output"; `stress` has more."""
    reason: str
    _printed = ("kind", "reason")

    def __bool__(self) -> bool:
        return self.kind == ACCEPTED

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"
