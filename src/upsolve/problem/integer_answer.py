"""Problems whose output is one integer, which a witness may follow."""

import codecs
import re
from abc import abstractmethod

from upsolve.errors import InputError, OutOfMemory, Rejected, quote
from upsolve.problem.interface import BaseProblem, Case
from upsolve.problem.judge import Judge
from upsolve.problem.solution import Solution
from upsolve.problem.verdict import ACCEPTED, BAD_WITNESS, MALFORMED, WRONG_ANSWER, Verdict

_NOT_PLAIN = re.compile(rb"(?<!\S)(?:[+\xef]|0\d|-0)\S*|[\r\v\f]")  # a sign, a BOM, a leading zero, or CRLF


class IntegerProblem(BaseProblem[Case]):
    @abstractmethod
    def check_witness(self, case: Case, solution: Solution, witness: bytes, judge: Judge) -> None:
        """Raise Rejected unless the text after the answer is optimal; InputError if it is unreadable."""

    def check(self, case: Case, solution: Solution, output: bytes, judge: Judge) -> Verdict:
        claimed, witness = _first_token_and_rest(output)
        if not claimed:
            return Verdict(kind=MALFORMED, reason="the output is empty")
        if (answer := _integer(claimed)) is None:
            reason = f"the answer should be a whole number, not {_shown(claimed)}"
            if b"\0" in claimed[:4]:
                reason += "; is it UTF-16, and not UTF-8?"
            return Verdict(kind=MALFORMED, reason=reason)
        if judge.strict and (strange := _NOT_PLAIN.search(output)):
            reason = f"{judge.name} cannot read {_shown(strange[0])}: it wants plain numbers, spaces and LF"
            return Verdict(kind=MALFORMED, reason=reason)
        if answer != solution.answer:
            return Verdict(kind=WRONG_ANSWER, reason=f"expected {solution.answer}, but got {answer}")
        if witness or judge.requires_witness:
            try:
                self.check_witness(case, solution, witness, judge)
            except OutOfMemory:
                raise  # our own trouble, and not the contestant's
            except (Rejected, InputError) as fault:
                if not witness:
                    return Verdict(kind=BAD_WITNESS, reason="the answer is right, but no witness follows it")
                if isinstance(fault, Rejected):
                    return Verdict(kind=BAD_WITNESS, reason=str(fault))
                return Verdict(kind=MALFORMED, reason=f"after the answer: {fault}")
        remark = ", with a valid witness" if witness else ""
        return Verdict(kind=ACCEPTED, reason=f"the answer is {answer}{remark}")

    def check_jury(self, solution: Solution, answer: bytes) -> None:
        claimed, _ = _first_token_and_rest(answer)
        if claimed and _integer(claimed) != solution.answer:
            raise InputError(f"the jury's answer is {_shown(claimed)}, but should be {solution.answer}")


def _first_token_and_rest(output: bytes) -> tuple[bytes, bytes]:
    first, rest, *_ = *output.removeprefix(codecs.BOM_UTF8).split(None, 1), b"", b""
    return first, rest


def _integer(token: bytes) -> int | None:
    return int(token) if re.fullmatch(rb"[+-]?[0-9]{1,100}", token) else None


def _shown(token: bytes) -> str:
    return quote(token[:100].decode(errors="replace"))
