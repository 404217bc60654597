"""Segment a corpus on a Dask cluster, with the lexicon sent to each worker once.

python dask_corpus.py zh.lexicon 'corpus/*.txt' 'out/*.txt' [SCHEDULER]
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import dask.bag
from distributed import Client, Worker, WorkerPlugin, get_worker

from upsolve.segment import Lexicon


class HeldLexicon(WorkerPlugin):
    """Dask sets this up in every worker, those that join later too."""

    name = "upsolve-lexicon"

    def __init__(self, saved: bytes) -> None:
        self.saved = saved

    def setup(self, worker: Worker) -> None:
        self.lexicon = Lexicon.load(self.saved)


def split_partition(lines: Iterable[str]) -> list[list[str]]:
    lexicon = get_worker().plugins[HeldLexicon.name].lexicon
    return lexicon.split_batch((line.rstrip("\r\n") for line in lines), threads=1)  # Dask brings the threads


def segmented(client: Client, lexicon: str | Path, files: str) -> dask.bag.Bag:
    """The pieces of each line of `files`."""
    client.register_plugin(HeldLexicon(Path(lexicon).read_bytes()))
    return dask.bag.read_text(files, encoding="utf-8", blocksize="32MB").map_partitions(split_partition)


if __name__ == "__main__":
    lexicon, files, output, *scheduler = sys.argv[1:]
    with Client(*scheduler) as client:
        segmented(client, lexicon, files).map(" ".join).to_textfiles(output, encoding="utf-8")
