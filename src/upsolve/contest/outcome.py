"""What `stress` returns, and its report."""

from upsolve.contest.excerpts import excerpt
from upsolve.errors import counted
from upsolve.problem.verdict import Verdict
from upsolve.result import Result
from upsolve.show.escaping import visible


class Failure(Result):
    """The simplest input that was found on which the program fails."""

    verdict: Verdict
    input: str
    size: str
    """How large the input is, in words."""
    expected: object
    """The answer: an integer for a built-in problem, and otherwise the reference's output."""
    solution: str
    """Our answer and witness; empty for a user's own problem."""
    output: bytes
    errors: bytes
    """The program's standard error, without the middle if it is long."""
    origin: str
    """Where the input came from, and how far it was shrunk."""
    saved: str | None
    """The path of NAME.in."""
    command: str | None
    """A shell command that shows the failure again; None for a function."""
    _printed = ("verdict", "size")
    _compared = ("input",)

    def __str__(self) -> str:
        lines = [
            str(self.verdict),
            f"\nInput ({self.size}):\n{excerpt(self.input.encode())}",
            f"Expected:\n{excerpt(str(self.expected).encode())}",
            f"Output:\n{excerpt(self.output)}",
        ]
        if self.errors.strip():
            lines.append(f"Standard error:\n{excerpt(self.errors, tail=True)}")
        if self.solution:
            lines.append(f"Our solution, with its witness:\n{excerpt(self.solution.encode())}")
        lines.append(f"\n{self.origin}")
        if self.saved:
            lines.append(f"Saved, with its answer, as {self.saved}")
        if self.command:
            lines.append(f"To reproduce:\n    {self.command}")
        return visible("\n".join(lines), "\n\t")


class Outcome(Result):
    """True only if no failure was found. Printing it gives the whole report."""

    failure: Failure | None
    cases: int
    """How many were run, shrinking aside."""
    seconds: float
    """How long those took."""
    slowest: float
    """The most seconds that a case took."""
    memory: float
    """The most MB that a case took."""
    setup: str
    """The program, its compiler's flags and its limits."""
    coverage: str
    """What was tried."""
    notes: tuple[str, ...] = ()
    """What else a user should know, such as that the program needs a large stack."""
    _printed = ("cases", "failure")

    def __bool__(self) -> bool:
        return self.failure is None

    def __str__(self) -> str:
        passed = f"No failure in {counted(self.cases, 'case')} and {self.seconds:.1f} s.\n{self.coverage}"
        notes = "".join(f"\nNote: {note}" for note in self.notes)
        return visible(f"{self.setup}{notes}\n\n{self.failure or passed}", "\n\t")
