"""Single cases, and graded suites of them."""

import os
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from upsolve.catalogue import find
from upsolve.errors import InputError, quote
from upsolve.formats.files import replacing
from upsolve.formats.source import Source
from upsolve.problem.interface import BaseProblem, Judge
from upsolve.problem.randomness import SplitMix
from upsolve.runtime.memory import require

MAX_SIZE = 2 * 10**9
MAX_SEED = 2**64 - 1


class Recipe(NamedTuple):
    shape: str
    size: int
    seed: int


class Generator:
    """The shapes of one problem that a judge allows, up to `size` or else the judge's limit."""

    def __init__(
        self, problem: BaseProblem[Any], judge: Judge, size: int | None = None, beyond: bool = False
    ) -> None:
        self.problem, self.judge = problem, judge
        self.shapes = [name for name, shape in problem.shapes.items() if beyond or not shape.beyond]
        self.largest = judge.size if size is None else whole("size", size, 1, MAX_SIZE)
        if self.largest > judge.size and not beyond:
            raise InputError(f"size {size:,} is past {judge.name}'s limit of {judge.size:,}; add --beyond")
        self.tiny = min(problem.tiny, self.largest)

    def make(self, recipe: Recipe) -> bytes:
        shape = self.problem.shapes[recipe.shape]
        require(shape.memory(recipe.size), f"{recipe.shape} at size {recipe.size:,}")
        return shape.make(SplitMix(recipe.seed), recipe.size, self.judge)

    def command(self, recipe: Recipe) -> str:
        judge = "" if self.judge is self.problem.judge() else f" --judge {self.judge.name}"
        shape, size, seed = recipe
        return f"upsolve generate {self.problem.name}{judge} --shape {shape} --size {size} --seed {seed}"

    def every_shape(self, size: int, rng: SplitMix) -> list[Recipe]:
        return [Recipe(shape, size, rng.randint(0, 999_999)) for shape in self.shapes]

    def tiny_cases(self, rng: SplitMix) -> Iterator[Recipe]:
        """Every shape at every tiny size, for ever."""
        while True:
            for size in range(1, self.tiny + 1):
                yield from self.every_shape(size, rng)

    def ladder(self, rng: SplitMix) -> list[Recipe]:
        """Every shape at a few sizes, the last of them the largest."""
        sizes = {self.largest // divisor for divisor in (10_000, 300, 10, 1)}
        sizes.add(min(3 * self.tiny, self.largest * 2 // 3))
        rungs = sorted(size for size in sizes if size > self.tiny or size == self.largest)
        return [recipe for size in rungs for recipe in self.every_shape(size, rng)]


def whole(name: str, value: Any, low: int, high: int) -> int:
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {quote(value)}")
    return int(value)


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def shapes(problem: str | BaseProblem[Any]) -> dict[str, str]:
    """Each shape's name, and the mistake that it catches."""
    return {
        name: shape.catches + " (beyond the contest's rules)" * shape.beyond
        for name, shape in find(problem).shapes.items()
    }


def generate(
    problem: str | BaseProblem[Any],
    shape: str | None = None,
    size: int | None = None,
    seed: int | None = None,
    *,
    judge: str | None = None,
) -> str:
    """An input: by default a tiny one, of the first of `shapes(problem)`, from a fresh seed.

    A seed always gives the same text. `size` may go far past the contest's limit; `judge` sets the range of
    the values. Raises InputError for an unknown name, and for a size that would not fit in memory.

    >>> print(generate("cycles", "ring", size=3, seed=1), end="")
    3 3 1
    2 3
    1 2
    1 3
    """
    return generate_bytes(problem, shape, size, seed, judge).decode()


def generate_bytes(
    problem: str | BaseProblem[Any], shape: str | None, size: int | None, seed: int | None, judge: str | None
) -> bytes:
    found = find(problem)
    generator = Generator(found, found.judge(judge), found.tiny if size is None else size, beyond=True)
    if shape is not None and shape not in generator.shapes:
        names = ", ".join(generator.shapes)
        raise InputError(f"{found.name} has no shape called {quote(shape)}; choose from {names}")
    return generator.make(Recipe(shape or generator.shapes[0], generator.largest, _seed(seed)))


def _seed(seed: int | None) -> int:
    return fresh_seed() if seed is None else whole("seed", seed, 0, MAX_SEED)


def save(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", os.fspath(folder)) from None
    for name, data in files.items():
        with replacing(folder / name) as file:
            file.write(data)


def suite(
    problem: str | BaseProblem[Any],
    folder: str | os.PathLike[str],
    *,
    size: int | None = None,
    seed: int | None = None,
    judge: str | None = None,
    require_witness: bool = False,
    beyond: bool = False,
    answers: str = "ans",
    progress: Callable[[int, int], object] | None = None,
) -> list[Path]:
    """Fill a new or empty folder with NAME.in and NAME.ans, from tiny up to `size`. Returns the inputs.

    `commands.txt` records the command that makes each input. `answers="out"` writes NAME.out instead.
    """
    found, folder = find(problem), Path(folder)
    generator, rng = Generator(found, found.judge(judge), size, beyond), SplitMix(_seed(seed))
    if answers not in ("ans", "out"):
        raise InputError(f"answers must be 'ans' or 'out', not {quote(answers)}")
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError("is not empty; a suite needs a folder of its own", os.fspath(folder))
    sizes = sorted([*range(1, generator.tiny + 1)] * (1 + 10 // generator.tiny))
    recipes = [recipe for size in sizes for recipe in generator.every_shape(size, rng)]
    recipes += generator.ladder(rng)
    commands: dict[str, str] = {}
    seen = set()
    for done, recipe in enumerate(recipes, 1):
        data = generator.make(recipe)
        if (digest := hash(data)) not in seen:
            seen.add(digest)
            name = f"{len(seen):03}-{recipe.shape}-{recipe.size}"
            answer = found.solve(found.read(Source.of(data))).output(require_witness)
            save(folder, {f"{name}.in": data, f"{name}.{answers}": answer})
            commands[f"{name}.in"] = generator.command(recipe)
        if progress:
            progress(done, len(recipes))
    record = "".join(f"{command} > {name}\n" for name, command in commands.items())
    save(folder, {"commands.txt": record.encode()})
    return [folder / name for name in commands]
