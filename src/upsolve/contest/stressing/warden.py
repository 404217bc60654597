"""A small process that runs a program again and again, within limits, and ends all that it leaves behind.

A child's peak memory starts from its parent's, so programs are started from here, which imports nothing of
upsolve's and never holds a case. It stops, with its program, when its channel closes for any reason.
"""

from __future__ import annotations

import marshal
import os
import resource
import select
import signal
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

TICK = 0.04  # seconds between looks at a running program
_PR_SET_CHILD_SUBREAPER = 36
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Warden:
    """`files` are the program's three streams. `become` turns a child into the program, or raises OSError."""

    def __init__(self, channel: int, files: Sequence[int], become: Callable[[], object], forks: bool) -> None:
        self.channel, self.files, self.become = channel, files, become
        # A program that is only a fork of this process shares its memory, which is not counted.
        self.shared = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT if forks else 0
        self.alarm, bell = os.pipe()
        os.set_blocking(bell, False)
        signal.set_wakeup_fd(bell)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for file in channel, *files:
            os.set_inheritable(file, False)
        if sys.platform == "linux":  # orphans then become ours, even those that leave the process group
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def serve(self) -> None:
        try:
            while request := os.read(self.channel, 4096):
                os.write(self.channel, marshal.dumps(self.run(*marshal.loads(request))))
        except ConnectionError:
            pass

    def run(
        self, seconds: float, patience: float, memory: int, stack: int, output: int
    ) -> tuple[str, int, float, int, str]:
        """Why it could not start, its exit status, seconds and peak bytes, and the limit that it passed."""
        complaints, complain = os.pipe()
        started = time.monotonic()
        if not (child := os.fork()):
            self._start(stack, complain)
        os.close(complain)
        used, peak, stopped = 0.0, 0, ""

        def passed() -> str:
            if max(os.fstat(file).st_size for file in self.files[1:]) > output:
                return "output"
            # Waiting for a busy core is not the program's fault, and nor is using several.
            return "memory" if peak > memory else "time" if min(used, elapsed) > seconds else ""

        while True:
            ready = select.select([self.channel, self.alarm], [], [], TICK)[0]
            if self.alarm in ready:
                os.read(self.alarm, 4096)
            ended, status, usage = os.wait4(child, os.WNOHANG)
            elapsed = time.monotonic() - started
            if ended:
                break
            family = _descendants().values()
            used = sum(cpu for cpu, _ in family)
            peak = max(peak, sum(max(0, size - self.shared) for _, size in family))
            if stopped := passed() or "patience" * (elapsed > patience or self.channel in ready):
                os.kill(child, signal.SIGKILL)
                _, status, usage = os.wait4(child, 0)
                break
        _end_all(child)
        used = max(used, usage.ru_utime + usage.ru_stime)
        peak = max(peak, usage.ru_maxrss * _RSS_UNIT - self.shared)
        complaint = os.read(complaints, 4096).decode()
        os.close(complaints)
        return complaint, os.waitstatus_to_exitcode(status), min(used, elapsed), peak, stopped or passed()

    def _start(self, stack: int, complain: int) -> None:
        try:
            os.setsid()
            for number, file in enumerate(self.files):
                os.dup2(file, number)
            signal.set_wakeup_fd(-1)
            for number in signal.SIGPIPE, signal.SIGXFSZ, signal.SIGCHLD:  # as a shell would leave them
                signal.signal(number, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_STACK, (stack, resource.getrlimit(resource.RLIMIT_STACK)[1]))
            if self.shared:
                os.close(complain)
            self.become()
        except (OSError, ValueError) as error:
            os.write(complain, str(getattr(error, "strerror", error)).encode())
        finally:
            os._exit(127)


def _descendants() -> dict[int, tuple[float, int]]:
    """The CPU seconds and resident bytes of each process below this one, where the system has /proc."""
    children: dict[int, list[tuple[int, list[bytes]]]] = {}
    for name in filter(str.isdecimal, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        try:
            with open(f"/proc/{name}/stat", "rb", buffering=0) as file:
                fields = file.read(4096).rpartition(b")")[2].split()
            children.setdefault(int(fields[1]), []).append((int(name), fields))
        except (OSError, IndexError):
            continue  # it has just ended
    found = children.pop(os.getpid(), [])
    for process, _ in found:
        found += children.pop(process, [])
    ticks, page = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGE_SIZE")
    return {
        process: (sum(map(int, fields[11:15])) / ticks, int(fields[21]) * page) for process, fields in found
    }


def _end_all(group: int) -> None:
    _kill(-group)
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for process in _descendants():
                    _kill(process)
                time.sleep(0.001)
    except ChildProcessError:
        pass


def _kill(process: int) -> None:
    try:  # noqa: SIM105 (contextlib would make every fork larger)
        os.kill(process, signal.SIGKILL)
    except OSError:
        pass


if __name__ == "__main__":
    channel, *files = map(int, sys.argv[1:5])
    Warden(channel, files, lambda: os.execv(sys.argv[5], sys.argv[6:]), forks=False).serve()
