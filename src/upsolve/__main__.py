import sys

from upsolve.cli import run

sys.exit(run(sys.argv[1:]))  # an ordinary exit, unlike the launcher's, so that a profiler can report
