"""Compiles the kernels. UPSOLVE_CHECKED=1 builds them with index and overflow checks, for the tests.

On x86-64 Linux, a kernel with a line such as `# vector levels: v3 v4` is compiled again for each level
that it names, into a folder of that name. See src/upsolve/runtime/levels.py.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("UPSOLVE_CHECKED") == "1"
HAS_LEVELS = sysconfig.get_platform() == "linux-x86_64" and sys.maxsize > 2**32
# Holds Cython's own support code once, instead of in each kernel. Its last name is also a global one.
RUNTIME = "upsolve.runtime.upsolve_cython"
# These load before the level is known, so they must run on any processor.
ANY_PROCESSOR = {RUNTIME, "upsolve.runtime.kernels.processor"}

# Spelled out, because GCC 10 does not know -march=x86-64-v2. v2 is NumPy's baseline too.
V2 = ["-msse4.2", "-mpopcnt"]
V3 = [*V2, "-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mmovbe"]
V4 = [*V3, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512"]
WIDER_LEVELS = {"v3": V3, "v4": V4}

UNIX_FLAGS = [
    "-O0" if CHECKED else "-O3",
    "-g0",
    "-fno-wrapv",
    "-fno-strict-aliasing",  # the lexicon's tables hold integers and floats side by side
    "-ffp-contract=off",  # floats round alike on every processor
]
# For kernels with levels. GCC would fuse their short loops or call memcpy, and so leave the vector registers.
VECTOR_LOOP_FLAGS = ["-fno-loop-unroll-and-jam", "-fno-tree-loop-distribute-patterns"]
COMPILER = os.environ.get("CC") or sysconfig.get_config_var("CC")
IS_GCC = sys.platform != "win32" and "Free Software" in subprocess.getoutput(f"{COMPILER} --version")


def levels_named(source: Path) -> list[str]:
    line = re.search(r"^# vector levels:(.*)", source.read_text(encoding="utf-8"), re.MULTILINE)
    return line[1].split() if line else []


def extension(name: str, source: Path, level_flags: list[str], *depends: str, vectors: bool) -> Extension:
    flags = ["/O2"] if sys.platform == "win32" else UNIX_FLAGS.copy()
    if HAS_LEVELS and name not in ANY_PROCESSOR:
        flags += level_flags
    if vectors and IS_GCC:
        flags += VECTOR_LOOP_FLAGS
    return Extension(name, [source.as_posix()], extra_compile_args=flags, depends=["setup.py", *depends])


def kernels() -> list[Extension]:
    found = [extension(RUNTIME, Path("build/upsolve_cython.c"), V2, vectors=False)]
    for path in sorted(Path("src").glob("**/kernels/*.py")):
        if path.stem != "__init__":
            name = ".".join(path.relative_to("src").with_suffix("").parts)
            found.append(extension(name, path, V2, vectors=bool(levels_named(path))))
    return found


def wider_builds(kernel: Extension) -> list[Extension]:
    """The same C, compiled for each wider level that the kernel asks for."""
    package, _, name = kernel.name.rpartition(".")
    folder, translated = Path("src", *package.split(".")), Path(kernel.sources[0])
    wanted = levels_named(folder / f"{name}.py") if HAS_LEVELS else []
    for level in WIDER_LEVELS.keys() - wanted:
        pattern = "/".join([*package.split("."), level, f"{name}.*.so"])
        for stale in *Path("src").glob(pattern), *Path("build").glob(f"lib*/{pattern}"):
            stale.unlink()  # it would hide the kernel's new build
    builds = []
    for level in wanted:
        (folder / level).mkdir(exist_ok=True)  # for a build in place
        source = translated.with_name(f"{name}-{level}.c")  # an object file is named after its source
        if not source.exists():
            source.write_text(f'#include "{translated.name}"\n')
        flags = WIDER_LEVELS[level]
        builds.append(extension(f"{package}.{level}.{name}", source, flags, str(translated), vectors=True))
    return builds


Path("build").mkdir(exist_ok=True)
modules = cythonize(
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
)
modules += [build for kernel in modules if kernel.name != RUNTIME for build in wider_builds(kernel)]
setup(ext_modules=modules, options={"build_ext": {"parallel": os.cpu_count()}})
