"""Compiles the kernels. UPSOLVE_CHECKED=1 builds them with index and overflow checks, for the tests."""

import os
import platform
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("UPSOLVE_CHECKED") == "1"
# Holds Cython's own support code once, instead of in each kernel. Its last name is also a global one.
RUNTIME = "upsolve.runtime.upsolve_cython"


def compiler_flags() -> list[str]:
    if sys.platform == "win32":
        return ["/O2"]
    flags = ["-O0" if CHECKED else "-O3", "-g0", "-fno-wrapv"]
    if platform.machine() == "x86_64" and sysconfig.get_platform().startswith("linux"):
        flags.append("-march=x86-64-v2")  # NumPy's baseline too
    return flags


def kernels() -> list[Extension]:
    sources = {
        ".".join(path.relative_to("src").with_suffix("").parts): [path.as_posix()]
        for path in sorted(Path("src").glob("**/kernels/*.py"))
        if path.stem != "__init__"
    }
    sources[RUNTIME] = ["build/upsolve_cython.c"]
    return [Extension(name, files, extra_compile_args=compiler_flags()) for name, files in sources.items()]


Path("build").mkdir(exist_ok=True)
setup(
    ext_modules=cythonize(
        kernels(),
        quiet=True,
        build_dir="build/checked" if CHECKED else "build/fast",
        include_path=["src"],
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "boundscheck": CHECKED,
            "cdivision": True,
            "infer_types": True,
            "initializedcheck": CHECKED,
            "language_level": 3,
            "overflowcheck": CHECKED,
            "show_performance_hints": not CHECKED,
            "wraparound": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
