import pytest

from upsolve import InputError
from upsolve.segment.readers.dictionaries import numbered_words

CLEAN = 'word,cost\nnew york,1.5\n"a,b",2\n007,3\n'


@pytest.fixture(params=["words.csv", "words.txt"])
def read(request, tmp_path):
    def read(text, name="cost", optional=False):
        (tmp_path / request.param).write_bytes(text.encode())
        return numbered_words(tmp_path / request.param, name, None, optional)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.partition("\n")[2],
        "\ufeffPrices for 2024,\r\n\r\n" + CLEAN.replace("\n", "\r\n,\r\n"),
        "Prices 2024\nCOST;Id;Word\n1,5;1;new york\n2;2;a,b\n3;3;007\n",
        "mot;coût\nnew york;1,5\na,b;2\n007;3\n",
        'new york, 1.5\n"a,b", 2\n007, 3\n',
        '"new york"\t1.5\n"a,b"\t2\n"007"\t3\n',
        "A list of words\nword\tcost\nnew york\t1,5\na,b\t2\n007\t3\n",
    ],
)
def test_tables_of_words(read, text):
    assert read(text) == (["new york", "a,b", "007"], [1.5, 2, 3])


def test_counts(read):
    assert read('rank,word,count\n1,the,"12,345"\n2,null,7\n', "count") == (["the", "null"], [12345, 7])
    assert read("词,3,n\n的,4,uj\n", "count") == (["词", "的"], [3, 4])
    assert read("word,count\nab,3\ncd,\n", "count", optional=True) == (["ab", "cd"], [3, None])
    assert read('"\t5\nsay\t2\n', "count") == (['"', "say"], [5, 2])
    assert read("ab 1,5\ncd 2,5\n".replace(" ", "\t")) == (["ab", "cd"], [1.5, 2.5])


def test_lines_with_commas_stay_lines(tmp_path):
    path = tmp_path / "words.txt"
    for text, expected in {
        "1,000 5\n2,000 6\n": (["1,000", "2,000"], [5, 6]),
        ", 5\n; 6\n": ([",", ";"], [5, 6]),
        "ab 1,5\ncd 2,5\n": (["ab", "cd"], [1.5, 2.5]),
    }.items():
        path.write_text(text)
        assert numbered_words(path, "cost", None) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,count\na,1\n\nb,x\n", "line 4: the count 'x' is not a number"),
        ("word,count\na,1\nb,-1\n", "line 3: the count of 'b' is -1"),
        ("word,count\na,1\n,2\n", "line 3: the word is missing"),
        ("word;count\na;1.234\n", "line 2: the count '1.234' could be"),
        ("word,count\n", "has no words"),
    ],
)
def test_bad_tables(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "count")
