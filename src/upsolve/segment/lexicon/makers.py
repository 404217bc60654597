"""The lexicons for real text: how each kind of dictionary becomes costs and rules."""

from math import log
from typing import Any

from upsolve.errors import InputError, need, quote
from upsolve.result import replace
from upsolve.segment.lexicon import characters
from upsolve.segment.lexicon.engine import Engine
from upsolve.segment.lexicon.settings import Settings
from upsolve.segment.lexicon.words import INFINITY, Words, checked_cost
from upsolve.segment.readers.dictionaries import numbered_words, ranked_words

UNKNOWN_PENALTY = 10  # over the dearest word, as in SentencePiece
WORDFREQ_NOTICE = (
    "The words come from wordfreq, by Robyn Speer, whose data is CC BY-SA 4.0; "
    "a lexicon saved from them carries that licence."
)
_IN_ANY_CASE = Settings(folds=True, joins="possessives", ties="shortest")
_WORDFREQ_TOTAL = 10**9  # so that a user dictionary's counts are per billion words


def from_costs(source: Any, unknown_cost: float | None, encoding: str | None) -> Engine:
    words, costs = numbered_words(source, "cost", encoding)
    return _build(words, costs, unknown_cost, characters.exact(), Settings())


def from_counts(source: Any, unknown_cost: float | None, encoding: str | None) -> Engine:
    words, counts = numbered_words(source, "count", encoding)
    total = sum(map(float, counts))
    if not total:
        raise InputError("no word has a count above 0")
    whole = log(total)
    costs = [whole - log(count) if count else INFINITY for count in counts]
    if unknown_cost is None:  # that of a word seen once, or of the rarest where counts are fractions
        unknown_cost = whole - log(min(1, min(filter(None, counts)))) or log(2)  # never free
    return _build(
        words, costs, unknown_cost, characters.exact(), Settings(joins="ascii", ties="shortest", total=total)
    )


def from_ranked(source: Any, unknown_cost: float | None, encoding: str | None) -> Engine:
    words = ranked_words(source, encoding)
    scale = log(max(len(words), 3))  # above 1, or the first word would be free
    costs = [log(rank * scale) for rank in range(1, len(words) + 1)]
    return _build(words, costs, unknown_cost, characters.any_case(), _IN_ANY_CASE)


def from_language(code: str, unknown_cost: float | None) -> Engine:
    wordfreq = need("wordfreq", "languages")
    known = wordfreq.available_languages()
    language = str(code).replace("_", "-").lower().partition("-")[0]
    language = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}.get(language, language)
    if language not in known:
        raise InputError(f"wordfreq has no list for {quote(code)}; it has {', '.join(sorted(known))}")
    words: list[str] = []
    costs: list[float] = []
    for centibels, band in enumerate(wordfreq.read_cBpack(known[language])):
        words += filter(None, band)
        costs += [centibels * log(10) / 100] * (len(words) - len(costs))
    simplified = _simplified(wordfreq) if language == "zh" else {}
    spelling = "sr" if language == "sh" else language  # which also reads Cyrillic
    rules = characters.folded(simplified, lambda text: wordfreq.preprocess.preprocess_text(text, spelling))
    settings = replace(_IN_ANY_CASE, zero_numbers=True, total=_WORDFREQ_TOTAL, notice=WORDFREQ_NOTICE)
    return _build(words, costs, unknown_cost, rules, settings)


def _simplified(wordfreq: Any) -> dict[str, str]:
    """wordfreq's map from Traditional characters, read directly since its own module imports jieba."""
    import gzip

    with gzip.open(wordfreq.util.data_path("_chinese_mapping.msgpack.gz")) as file:
        mapping = need("msgpack", "languages").load(file, strict_map_key=False)
    return {chr(code): character for code, character in mapping.items()}


def _build(
    words: list[str], costs: list[Any], unknown: float | None, rules: Any, settings: Settings
) -> Engine:
    if unknown is not None and (unknown := checked_cost(unknown, "an unknown character")) == INFINITY:
        raise InputError("unknown_cost must be finite; Lexicon(...) makes a strict lexicon")
    packed = Words.of(words, costs, floating=isinstance(unknown, float))
    if unknown is None:
        unknown = checked_cost(max(packed.dearest, 0) + UNKNOWN_PENALTY, "an unknown character")
    return Engine.build(
        packed, replace(settings, unknown_cost=float(unknown) if packed.floating else unknown), rules
    )
