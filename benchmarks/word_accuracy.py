"""How often words are split rightly, beside wordsegment, instant-segment, wordninja and jieba.

In FOLDER, a `.tsv` file has a text a line and then each accepted split, as runs of [a-z0-9].
A `.conllu` file is a Universal Dependencies treebank, whose name starts with its language's code.
"""

import argparse
import re
import zlib
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path

import instant_segment
import jieba
import wordninja
import wordsegment
from harness import row, table

from upsolve.segment import Lexicon

Split = Callable[[str], list[str]]


def instant_segmenter() -> Split:
    """With wordsegment's counts. It takes only lower-case letters and digits."""
    wordsegment.load()
    bigrams = ((tuple(pair.split(" ", 1)), count) for pair, count in wordsegment.BIGRAMS.items())
    segmenter = instant_segment.Segmenter(iter(wordsegment.UNIGRAMS.items()), bigrams)
    search = instant_segment.Search()

    def split(text: str) -> list[str]:
        segmenter.segment(text, search)
        return list(search)

    return split


def plain_words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())


def by_parts(split: Split) -> Split:
    """For a peer that drops punctuation, and would lose the cuts that it marks."""
    return lambda text: [word for part in plain_words(text) for word in split(part)]


def exact_matches(path: Path, splitters: list[Split]) -> None:
    """upsolve's costs were fitted to two thirds of each set, so the other third is also scored alone."""
    cases = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    right = [
        [" ".join(plain_words(" ".join(split(text)))) in accepted for text, *accepted in cases]
        for split in splitters
    ]
    held_out = [
        ok for ok, (text, *_) in zip(right[0], cases, strict=True) if zlib.crc32(text.encode()) % 3 == 0
    ]
    row(path.stem, f"{len(cases):,}", *(f"{100 * sum(one) / len(one):.1f}" for one in (held_out, *right)))


def word_f1(sentences: list[list[str]], split: Split) -> str:
    def spans(words: list[str]) -> set[tuple[int, int]]:
        return set(pairwise(accumulate(map(len, words), initial=0)))

    pairs = [(spans(words), spans(split("".join(words)))) for words in sentences]
    shared = sum(len(gold & found) for gold, found in pairs)
    return f"{200 * shared / sum(len(gold) + len(found) for gold, found in pairs):.1f}"


def treebank(path: Path, english: dict[str, Split]) -> None:
    language, blocks = path.name[:2], path.read_text("utf-8").strip().split("\n\n")
    if language == "en":  # the letters alone, which is all that the peers keep
        sentences = [re.findall("[a-z]+", re.search("# text = (.*)", block)[1].lower()) for block in blocks]
        # wordsegment takes seconds for a sentence, and instant-segment has its data.
        splitters = {name: split for name, split in english.items() if name != "wordsegment"}
    else:
        sentences = [re.findall(r"^\d+\t([^\t]+)", block, re.MULTILINE) for block in blocks]
        splitters = {"upsolve": Lexicon.from_language(language).split}
    if language == "zh":
        splitters["upsolve, jieba's counts"] = Lexicon.from_counts(
            Path(jieba.__file__).with_name("dict.txt")
        ).split
        splitters["jieba"] = jieba.lcut
        splitters["jieba, no HMM"] = lambda text: jieba.lcut(text, HMM=False)
    for name, split in splitters.items():
        row(path.stem, name, word_f1(list(filter(None, sentences)), split))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    sets, treebanks = sorted(folder.glob("*.tsv")), sorted(folder.glob("*.conllu"))
    if not sets and not treebanks:
        parser.error(f"{folder} has no .tsv or .conllu file")
    jieba.setLogLevel("ERROR")
    english = {
        "upsolve": Lexicon.from_language("en").split,
        "instant-segment": by_parts(instant_segmenter()),
        "wordsegment": by_parts(wordsegment.segment),
        "wordninja": wordninja.split,
    }
    if sets:
        table("Exact matches, in %", "set", "texts", "upsolve, held out", *english, "jieba")
    for path in sets:
        exact_matches(path, [*english.values(), jieba.lcut])
    if treebanks:
        table("Word F1 on sentences without spaces, in %", "treebank", "splitter", "F1")
    for path in treebanks:
        treebank(path, english)


if __name__ == "__main__":
    main()
