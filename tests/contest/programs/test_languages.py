"""Each language's whole programs, classes, files and errors. The answer to the usual case is 1."""

import os
import shutil
import sys

import pytest

from upsolve import InputError, contest
from upsolve.contest.programs.languages import language_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

ONE_CELL = "1 1\n0\n"
REQUIRED_IN_CI = "C++", "C", "Java", "Pascal"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def stress(name, code, problem="fold", input=ONE_CELL, **options):
        language = language_of(name)
        if language.compilers and not shutil.which(language.compilers[0].split()[0]):
            assert not (os.environ.get("CI") and language.name in REQUIRED_IN_CI)
            pytest.skip(f"needs a compiler for {language.name}")
        (tmp_path / name).write_bytes(code if isinstance(code, bytes) else code.encode())
        return contest.stress(problem, name, inputs=[input], shrink_seconds=0, threads=1, **options)

    return stress


JAVA = """package contest.week1;  // 题解, saved as GBK
import java.io.*;
class Helper { String text = "class Other { void main("; }
public class Answer {
    public static void main(String[] unused) throws IOException {
        try (PrintWriter out = new PrintWriter("fold.out")) {
            out.println(new java.util.Scanner(new File("fold.in")).nextInt());
        }
    }
}""".encode("gbk")
PASCAL = """var n: longint;
function same(x: longint): longint; begin result := x end;
begin
  assign(input, 'fold.in'); reset(input); assign(output, 'fold.out'); rewrite(output);
  read(n); writeln(same(n)); close(output)
end."""
GO = 'package main\nimport "fmt"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(n) }'
RUST = 'fn main() { println!("{}", &std::fs::read_to_string("input.txt").unwrap()[..1]); }'
FREOPEN = """#include <stdio.h>
#define FILES(name) freopen(#name ".in", "r", stdin), freopen(#name ".out", "w", stdout)
int main() { int n = 0; %s; scanf("%%d", &n); printf("%%d", n); }"""
USACO = (
    "name = 'fold'\nprint(open(name + '.in').read()[0], file=open(f'{name}.out', 'w'))\nprint('debugging')"
)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("not Answer.java", JAVA),
        ("a.pas", PASCAL),
        ("a_test.go", GO),
        ("a b.rs", RUST),
        ("a.c", FREOPEN % "FILES(fold)"),
        ("a.c", FREOPEN % 'freopen("../data/a.txt", "r", stdin), freopen("b.txt", "w", stdout)'),
        ("a.c", FREOPEN % 'fputs("7", fopen("debug.out", "w"))'),
        ("a.py", USACO),
    ],
    ids=["java", "pascal", "go", "rust", "macro", "folders", "log", "python"],
)
def test_whole_programs_use_their_files_and_leave_the_users_alone(run, tmp_path, name, code):
    theirs = {"fold.in": "7 7", "fold.out": "precious", "b.txt": "precious"}
    for other, text in theirs.items():
        (tmp_path / other).write_text(text)
    outcome = run(name, code)
    assert outcome, str(outcome)
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.name != name} == theirs


def test_a_command_keeps_the_callers_folder_unless_it_has_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fold.in").write_text("7")
    (tmp_path / "run.sh").write_text("head -c1 fold.in > fold.out")
    assert contest.stress("fold", "cat fold.in", inputs=[ONE_CELL]).failure.output == b"7"
    assert contest.stress("fold", "sh run.sh", inputs=[ONE_CELL], files="fold")
    assert not (tmp_path / "fold.out").exists()


def test_no_file_outlives_a_case(run):
    code = "import os\nprint(len(os.listdir()) + 1)\nos.mkdir('kept')"
    run("a.py", code)
    assert contest.stress("fold", "a.py", inputs=[ONE_CELL] * 3, threads=1)


DIV1_PYTHON = """
from upsolve import fold
class BoardFolding:
    def howMany(self, n: int, m: int, paper: Tuple[str, ...]):
        digits = string.digits + string.ascii_letters + "#@"
        return fold.solve([[digits.index(row[j // 6]) >> j % 6 & 1 for j in range(m)] for row in paper]).count
"""
DIV2_PYTHON = """
first_line = input()
class BoardFoldingDiv2:
    class Helper: ...
    def howMany(self, paper: Tuple[str, ...]):
        print("debugging")
        assert bisect.bisect([], inf) == bisect_left([], maxsize) == random.randint(0, 0) == pow(2, 1, 2)
        assert array("i", [1]) == array.array("i", [1])
        return len(paper + paper) - 1
print(BoardFoldingDiv2().howMany(("0", "1")))
exit()
"""
DIV1_CPP = """
#include <cstdio>
#include <string>
#include <vector>
// BEGIN CUT HERE
#include "my_debugging.h"
// END CUT HERE
using namespace std;
#define count 0
int read = puts("debugging");
template <class T> struct Late { static vector<T> six; };
template <class T> vector<T> Late<T>::six(6);
struct BoardFolding {
    int howMany(int n, int m, vector<string> paper);
};
int BoardFolding::howMany(int n, int m, vector<string> paper) {
    puts("more of it");
    return n == 2 && m == 7 && paper[0] == "@1" && paper[1] == "01" ? Late<int>::six.size() : 0;
}
int main() { return 1; }"""
DIV2_JAVA = """public class BoardFoldingDiv2 {
    public int howMany(String[] paper) { System.out.println("debugging"); return paper.length; }
    public static void main(String[] unused) { System.out.println("Test 0: passed"); }
}"""
LEETCODE_CPP = """
class Slower { public: int minimumCost(string, vector<string>&, vector<int>&) { return 0; } };
class Solution {
public:
    int minimumCost(string target, vector<string>& words, vector<int>& costs) {
        return target.contains("bb") && words[1] == "b" ? costs[0] + 2 * costs[1] : 0;
    }
};"""
LEETCODE_JAVA = """class Solution {
    int minimumCost(String target, String[] words, int[] costs) {
        return Arrays.stream(costs).sum() + target.length() + words[1].length();
    }
}"""
LEETCODE_RUST = """impl Solution {
    pub fn minimum_cost(target: String, words: Vec<String>, costs: Vec<i32>) -> i32 {
        println!("debugging");
        costs[0] + costs[1] + (target.len() + words[1].len()) as i32
    }
}"""
LEETCODE_GO = """func minimumCost(target string, words []string, costs []int) int {
    fmt.Println("debugging")
    return costs[0] + costs[1] + len(target) + strings.Count(words[1], "b")
}"""
CLASSES = {
    "div2.py": (DIV2_PYTHON, "fold", ONE_CELL, "topcoder"),
    "div1.py": (DIV1_PYTHON, "fold", contest.generate("fold", size=250, seed=1), "topcoder-div1"),
    "div1.cpp": (DIV1_CPP, "fold", "1111111\n0000001", "topcoder-div1"),
    "div2.java": (DIV2_JAVA, "fold", ONE_CELL, "topcoder"),
    'a "b".cc': (LEETCODE_CPP, "segment", "2 a 3 b 4 abb", "leetcode"),
    "a.java": (LEETCODE_JAVA, "segment", "2 a 3 b 4 abb", "leetcode"),
    "a.rs": (LEETCODE_RUST, "segment", "2 a 3 b 4 abb", "leetcode"),
    "a.go": (LEETCODE_GO, "segment", "2 a 3 b 4 abb", "leetcode"),
}


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_gets_a_driver_and_only_its_value_counts(run, name):
    code, problem, input, judge = CLASSES[name]
    outcome = run(name, code, problem, input)
    assert outcome, str(outcome)
    assert f"with a driver for {judge}," in outcome.setup
    assert f"within {judge}'s rules" in outcome.setup


def test_a_function_of_the_methods_name_is_no_class(run):
    code = "struct Sheet {};\nint howMany(Sheet) { return 1; }\n"
    outcome = run("a.cpp", code + 'int main() { __builtin_printf("%d", howMany({})); }')
    assert outcome and "driver" not in outcome.setup


def test_an_old_solution_gets_an_older_standard(run):
    code = "#include <cstdio>\n#include <vector>\nusing namespace std;\nint size = 1;\n"
    outcome = run("a.cpp", code + 'int main() { printf("%d", size); }')
    assert outcome and "-std=gnu++14, since -std=gnu++20 fails" in outcome.setup


@pytest.mark.parametrize("name", ["a.c", "a.py", "a.java", "a.rs", "a.go", "a.pas"])
def test_a_compile_error_is_never_a_crash(run, name):
    with pytest.raises(InputError, match=f"{name}: .*does not compile"):
        run(name, "this is { no program\n")


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("main(unused);", "stack overflow"),
        ("long[] all = new long[1 << 24];", "too much memory"),
        ("throw new IllegalStateException();", "crash"),
        ("byte[] all = new byte[30 << 20]; System.out.println(1);", None),
    ],
)
def test_javas_limits_are_on_its_heap_and_stack(run, body, verdict):
    code = f"class Main {{ public static void main(String[] unused) {{ {body} }} }}"
    failure = run("a.java", code, memory_limit=64, stack_limit=2).failure
    assert (failure and failure.verdict.kind) == verdict
