import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upsolve import segment, show
from upsolve.segment import picture, reference


def pieces(story):
    return [row[0].text for row in story.steps[-1].table[1:]]


@given(st.dictionaries(st.text("ab", min_size=1, max_size=3), st.integers(0, 4)), st.text("ab", max_size=14))
def test_prefix_costs_agree_with_the_rules(words, text):
    lexicon = segment.Lexicon(words)
    story = picture.describe((lexicon, text))
    costs = [reference.solve(list(words.items()), text[:end]) for end in range(len(text) + 1)]
    costs = [None if cost == -1 else cost for cost in costs]
    told = [step.heading.split(": ")[1] for step in story.steps[1:-1]]
    assert told == ["no spelling" if cost is None else str(cost) for cost in costs[1:]]
    furthest = max(end for end, cost in enumerate(costs) if cost is not None)
    assert pieces(story) == lexicon.split(text[:furthest])
    if furthest < len(text):
        assert re.search(r"index (\d+)", story.steps[-1].text)[1] == str(furthest)
    assert show.as_page(story)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("abx", "No word starts with “x”, the letter at index 2."),
        ("abcd", "the nearest, “cde”, runs past the end of the text."),
        ("abcdx", "the nearest, “cde”, needs “e” at index 4, where the text has “x”."),
        (
            "ab" * 500 + "x" + "ab" * 500,
            "for 1,000 letters of 2,001, at a cost of 500. No word starts with “x”",
        ),
    ],
    ids=range(4),
)
def test_what_blocks_a_text(text, cause):
    story = picture.describe((segment.Lexicon({"ab": 1, "cde": 1, "cc": 1}), text))
    assert cause in story.steps[-1].text and ">stuck<" in show.as_svg(story)


def test_real_text_is_shown_as_it_was_given():
    best = segment.Lexicon.from_ranked(["the", "strasse", "cat"]).solve("TheStraße 42cat's")
    names = [name.removesuffix(" (unknown)").replace("␣", " ") for name in pieces(picture.describe(best))]
    assert names == list(best.pieces) and best.html()


def test_a_runner_up_is_not_called_cheapest():
    second = segment.Lexicon({"ab": 3, "a": 1, "b": 5}).best("ab", 2)[1]
    story = picture.describe(second)
    assert pieces(story) == ["a", "b"] and "The cheapest spelling is another, at 3." in story.steps[-1].text


def test_without_its_lexicon_a_result_shows_its_path_alone():
    best = pickle.loads(pickle.dumps(segment.Lexicon({"ab": 3, "c": 1}).solve("abc")))
    story = picture.describe(best)
    assert len(story.steps) == 1 and pieces(story) == ["ab", "c"] and ">ab<" in best.svg()
