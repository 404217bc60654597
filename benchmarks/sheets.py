"""Folds through cells beside plain folds, and each image and table format beside its library's own read."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import UPSOLVE, cached, call, process, race, ratio, row, table
from PIL import Image

from upsolve import fold

COLOURS = np.array(
    [[31, 78, 121, 255], [242, 193, 78, 255], [250, 248, 240, 0], [196, 69, 54, 255]], np.uint8
)
PILLOW = "import sys; from PIL import Image; Image.open(sys.argv[1]).load()"
LIBRARIES = {
    ".parquet": "import sys, pyarrow.parquet as pq; pq.ParquetFile(sys.argv[1]).read()",
    ".xlsx": "import sys, python_calamine as c; "
    "c.load_workbook(sys.argv[1]).get_sheet_by_index(0, load_merged_cells=False).to_python()",
}
COLUMNS = (
    "import sys; from upsolve.formats.source import Source; from upsolve.formats.tables import read_table; "
    "table = read_table(Source.open(sys.argv[1]), lambda row, *_: row[0] == 'source'); "
    "table.integers([0, 1]) or table.columns([0, 1])"
)


def mirrored(side: int, motif: int, mode: str) -> np.ndarray:
    """`symmetric` mirrors between cells, and `reflect` through them."""
    cells = np.random.default_rng(1).integers(4, size=(motif, motif), dtype=np.uint8)
    return np.pad(cells, (0, side - motif), mode)


def through_cells(side: int) -> None:
    rng = np.random.default_rng(1)
    sheets = {
        "blank": np.ones((side, side), np.uint8),
        "random": rng.integers(2, size=(side, side), dtype=np.uint8),
        "a small motif, mirrored between cells": mirrored(side, 12, "symmetric"),
        "a small motif, mirrored through cells": mirrored(side, 12, "reflect"),
        "a quarter, mirrored between cells": mirrored(side, side // 2, "symmetric"),
        "a quarter, mirrored through cells": mirrored(side, side // 2 + 1, "reflect"),
        "a blank strip": np.ones((1, side * side // 4), np.uint8),
        "a random strip": rng.integers(2, size=(1, side * side // 4), dtype=np.uint8),
    }
    for name, cells in sheets.items():
        plain, through = race(
            call(lambda cells=cells: fold.solve(cells)),
            call(lambda cells=cells: fold.solve(cells, through_cells=True)),
            agree=False,
        )
        row(name, f"{cells.size:,}", plain, through, f"{through.seconds / plain.seconds:.1f}×")


def image_files(side: int) -> None:
    for name, suffix, channels in (
        ("PNG with transparency", ".png", 4),
        ("WebP", ".webp", 3),
        ("TIFF", ".tif", 3),
    ):

        def make(path: Path, channels: int = channels) -> None:
            image = Image.fromarray(COLOURS[:, :channels][mirrored(side, 12, "symmetric")])
            image.save(path, lossless=True, method=0, compression="tiff_lzw")

        path = cached(f"sheet-{side}{suffix}", make)
        theirs, ours = race(
            process([sys.executable, "-c", PILLOW, path]), process([UPSOLVE, "fold", path]), agree=False
        )
        row(f"fold, {name}", f"{side * side:,}", theirs, ours, ratio(theirs, ours))


def table_files(size: int) -> None:
    for suffix, kind in (".parquet", "numbers"), (".parquet", "names"), (".xlsx", "numbers"):

        def make(path: Path, kind: str = kind) -> None:
            ends = np.random.default_rng(1).integers(size // 2, size=(size, 2))
            frame = pd.DataFrame(ends, columns=["source", "target"])
            frame = "J-" + frame.astype(str) if kind == "names" else frame
            (frame.to_excel if path.suffix == ".xlsx" else frame.to_parquet)(path, index=False)

        path = cached(f"columns-{kind}-{size}{suffix}", make)
        readers = (process([sys.executable, "-c", code, path]) for code in (LIBRARIES[suffix], COLUMNS))
        theirs, ours = race(*readers, rounds=3, agree=False)
        row(f"two columns of {kind}, {suffix[1:]}", f"{size:,}", theirs, ours, ratio(theirs, ours))


def run(quick: bool) -> None:
    table("Folds through cells, in Python", "sheet", "cells", "plain", "through cells", "times as long")
    through_cells(64 if quick else 4096)
    table(
        "Formats, whole process", "input", "pixels or rows", "its library, reading only", "upsolve", "faster"
    )
    for side, rows in [(16, 100)] if quick else [(64, 1000), (4096, 10**6)]:
        image_files(side)
        table_files(rows)
