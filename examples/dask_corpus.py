"""Segment a corpus on a Dask cluster, with the lexicon or the tokenizer sent to each worker once.

python dask_corpus.py zh.lexicon 'corpus/*.txt' 'out/*.txt' [SCHEDULER]
python dask_corpus.py --tokenizer google-t5/t5-small 'corpus/*.txt' 'out/*.txt' [SCHEDULER]
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import dask.bag
from distributed import Client, WorkerPlugin, get_worker

from upsolve.segment import Lexicon, Tokenizer


class Held(WorkerPlugin):
    """Dask pickles this to every worker, those that join later too."""

    name = "upsolve"

    def __init__(self, tool: Lexicon | Tokenizer) -> None:
        self.tool = tool


def split_partition(lines: Iterable[str]) -> list[list[Any]]:
    tool = get_worker().plugins[Held.name].tool
    batch = tool.encode_batch if isinstance(tool, Tokenizer) else tool.split_batch
    return batch((line.rstrip("\r\n") for line in lines), threads=1)  # Dask brings the threads


def segmented(client: Client, tool: str | Path | Lexicon | Tokenizer, files: str) -> dask.bag.Bag:
    """For each line of `files`, a lexicon's pieces or a tokenizer's ids. A path is a saved lexicon's."""
    client.register_plugin(Held(Lexicon.load(tool) if isinstance(tool, str | Path) else tool))
    return dask.bag.read_text(files, encoding="utf-8", blocksize="32MB").map_partitions(split_partition)


def as_line(items: list[Any]) -> str:
    return " ".join(map(str, items))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--tokenizer", action="store_true", help="SOURCE is a model's, not a saved lexicon")
    for name in "source", "files", "output":
        parser.add_argument(name)
    parser.add_argument("scheduler", nargs="?")
    options = parser.parse_args()
    tool = Tokenizer.from_pretrained(options.source) if options.tokenizer else options.source
    with Client(options.scheduler) as client:
        segmented(client, tool, options.files).map(as_line).to_textfiles(options.output, encoding="utf-8")
