"""Runs the program under test, through wardens."""

import marshal
import os
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import NamedTuple, NoReturn

from upsolve.contest.stressing.programs import Program
from upsolve.errors import InputError

MB = 1 << 20
MAX_OUTPUT = 64  # MB beyond twice the input, for each of the two streams
_ERRORS_KEPT = 4096


class Limits(NamedTuple):
    seconds: float
    memory: float  # MB
    stack: float  # MB

    @property
    def patience(self) -> float:
        """How long a program may take on the clock, even if it is asleep."""
        return 3 * self.seconds + 1


class Run(NamedTuple):
    status: int  # negative for a signal
    seconds: float
    memory: float  # MB
    passed: str  # the limit, if any: "time", "patience", "memory" or "output"
    output: bytes
    errors: bytes  # the end of standard error


def largest_stack() -> float:
    """The most MB that the system allows."""
    import resource

    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    return float("inf") if most == resource.RLIM_INFINITY else most / MB


class Runner:
    """One warden. The streams are nameless files, so that no program can block on them, or on us."""

    def __init__(self, program: Program, cleanup: ExitStack) -> None:
        from upsolve.contest.stressing import warden

        self.program = program
        self.files = [cleanup.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]  # noqa: SIM115
        self.channel, theirs = socket.socketpair()
        numbers = [theirs.fileno(), *(file.fileno() for file in self.files)]
        with theirs:
            if (function := program.function) is None:
                command = [sys.executable, "-I", "-S", warden.__file__, *map(str, numbers), *program.launch]
                quiet = subprocess.DEVNULL
                process = subprocess.Popen(command, stdin=quiet, pass_fds=numbers, start_new_session=True)
                cleanup.callback(process.wait)
            elif child := os.fork():
                cleanup.callback(os.waitpid, child, 0)
            else:
                try:
                    os.setsid()
                    self.channel.close()
                    warden.Warden(numbers[0], numbers[1:], lambda: _call(function), forks=True).serve()
                finally:
                    os._exit(0)
        cleanup.callback(self._hang_up)

    def _hang_up(self) -> None:
        with self.channel, suppress(OSError):
            self.channel.shutdown(socket.SHUT_RDWR)

    def run(self, input: bytes, limits: Limits, patience: float = float("inf")) -> Run:
        for file, content in zip(self.files, (input, b"", b""), strict=True):
            # The program moves the files' offsets too, so they are set on the descriptors.
            os.lseek(file.fileno(), 0, os.SEEK_SET)
            with open(file.fileno(), "wb", closefd=False) as stream:
                stream.write(content)
                stream.truncate()
                stream.seek(0)
        most = MAX_OUTPUT * MB + 2 * len(input)
        request = (
            limits.seconds,
            min(patience, limits.patience),
            int(limits.memory * MB),
            int(limits.stack * MB),
        )
        self.channel.sendall(marshal.dumps((*request, most)))
        if not (reply := self.channel.recv(8192)):
            raise InputError("the process that runs the program was ended from outside")
        complaint, status, seconds, memory, passed = marshal.loads(reply)
        if complaint:
            raise InputError(f"cannot be started: {complaint}", self.program.words[0])
        out, err = (file.fileno() for file in self.files[1:])
        output = os.pread(out, min(most, os.fstat(out).st_size), 0)
        errors = os.pread(err, _ERRORS_KEPT, max(0, os.fstat(err).st_size - _ERRORS_KEPT))
        return Run(status, seconds, memory / MB, passed, output, errors)


def _call(function: Callable[[str], object]) -> NoReturn:
    """Be the program that a function stands for."""
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, encoding="utf-8", closefd=False)  # noqa: SIM115
        for number, mode in enumerate("rww")
    )
    status = 0
    try:
        text = sys.stdin.read()
        sys.stdin.seek(0)
        if (result := function(text)) is not None:
            print(result.decode() if isinstance(result, bytes) else result)
    except BaseException as error:
        if status := int(not isinstance(error, SystemExit) or bool(error.code)):
            traceback.print_exception(
                error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
            )
    finally:
        for stream in sys.stdout, sys.stderr:
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(status)


class Pool:
    """A runner for each thread. `cleanup` ends them, and whatever they are running."""

    def __init__(self, program: Program, size: int, cleanup: ExitStack) -> None:
        self.size = size
        self.idle: SimpleQueue[Runner] = SimpleQueue()
        for _ in range(size):
            self.idle.put(Runner(program, cleanup))

    @contextmanager
    def runner(self, alone: bool = False) -> Iterator[Runner]:
        """An idle runner; if `alone`, once all are idle. Only one thread at a time may ask for that."""
        taken = [self.idle.get() for _ in range(self.size if alone else 1)]
        try:
            yield taken[0]
        finally:
            for runner in taken:
                self.idle.put(runner)
