"""The tests marked `small` run again on uncompiled kernels and on the checked build."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import upsolve
from upsolve.formats.kernels import numbers
from upsolve.runtime.memory import filled

ROOT = Path(__file__).parent.parent
BUILD = os.environ.get("UPSOLVE_TEST_BUILD", "fast")


@pytest.mark.small
def test_which_build_this_is():
    assert (BUILD != "uncompiled") == numbers.COMPILED
    if BUILD != "fast":
        assert Path(upsolve.__file__).is_relative_to(os.environ["PYTHONPATH"])
        with pytest.raises(IndexError):
            numbers.write_pairs(filled("i", [1, 2]), b" ", b" ", memoryview(bytearray(3)))


@pytest.mark.parametrize("build", ["uncompiled", "checked"])
def test_the_small_tests_again(tmp_path, build):
    shutil.copytree(
        ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("*.so", "*.pyd", "*.egg-info")
    )
    environment = os.environ | {"UPSOLVE_TEST_BUILD": build, "PYTHONPATH": str(tmp_path / "src")}
    steps = [
        ([sys.executable, "-m", "pytest", "-q", "-s", "-x", "-m", "small", "-p", "no:cacheprovider"], ROOT)
    ]
    if build == "checked":
        for name in "setup.py", "pyproject.toml", "README.md":
            shutil.copy(ROOT / name, tmp_path)
        environment["UPSOLVE_CHECKED"] = "1"
        steps.insert(0, ([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], tmp_path))
    for arguments, folder in steps:
        done = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
