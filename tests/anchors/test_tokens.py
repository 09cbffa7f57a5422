"""What formatting may alter without altering the tokens, and what it may not."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.repo.syntax.reader import read_code

# Each `.after` is what the formatter in its name made of the `.before`.
SAMPLES = Path(__file__).with_name("samples")
SAME = [
    ("a.py", "f(a, b)", "f(\n    a,  # why\n    b,\n)"),
    ("a.py", "x = 'it\\'s'", 'x = u"it\'s"'),
    ("a.py", "x = ('a' 'b' f'{c+1}')", 'x = f"ab{c + 1}"'),
    ("a.py", "x = a and \\\n  b", "x = (\n    a\n    and b\n)"),
    ("a.py", "x = 1,", "x = (1,)"),
    ("a.py", "for (a, b) in c: f(a); g(b)", "for a, b in c:\n    f(a)\n    g(b)"),
    ("a.py", "from a import b, c", "from a import (\n    b,\n    c,\n)"),
    ("a.py", "with a as b, c: pass", "with (\n    a as b,\n    c,\n):\n    pass"),
    ("a.py", "class A():\n  '''One.\n  Two. '''", 'class A:\n    """One.\n    Two."""'),
    ("a.py", "x = 0XFF + 1. + 1E5", "x = 0xff + 1.0 + 1e5"),
    ("a.js", "const f = x => new A;", "const f = (x) => new A()"),
    ("a.js", "x = a && b || c", "x = (a && b) || c;"),
    ("a.js", "a();\n[1].map(f);", "a()\n;[1].map(f)"),
    ("a.js", "x = {'a': 1, 'b-c': `${d+1}`}", 'x = {\n  a: 1,\n  "b-c": `${d + 1}`,\n};'),
    ("a.ts", "type A = 'a' | 'b'", 'type A =\n  | "a"\n  | "b";'),
    ("a.ts", "interface A { a: 1, b: 2 }", "interface A {\n  a: 1;\n  b: 2;\n}"),
    ("a.tsx", "x = <p>Go on <b/></p>", 'x = (\n  <p>\n    Go\n    on{" "}\n    <b />\n  </p>\n);'),
    (
        "a.go",
        "func f() { if (a) { g(1, 2); h() } }",
        "func f() {\n\tif a {\n\t\tg(1,\n2,\n)\n\t\th()\n\t}\n}",
    ),
    ("a.rs", "fn f() { match a { 1 => g(), } }", "fn f() { match a { 1 => {\n g()\n } } }"),
    ("a.rs", "fn f() { g(|x| x + 1); return 1 }", "fn f() { g(|x| {\n x + 1\n }); return 1; }"),
    ("a.c", "#  define A(x) (x+1)\nint a[] = {1};", "#define A(x) \\\n (x + 1)\nint a[] = {1,};"),
    ("a.rb", "puts 'a'; puts 1", 'puts "a"\nputs 1'),
    ("a.php", "<?php f('a');", '<?php\nf("a",);'),
    ("a.sh", "if a; then b 'c'; fi", 'if a\nthen\n  b \\\n "c"\nfi'),
    ("a.yaml", "a:\n- 'b'\n- c: [1, 2]  # why", 'a:\n    - "b"\n    - c: [\n 1,\n 2,\n]'),
    ("a.json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}'),
    ("a.md", "Don't wrap\nthis.", "Don't\nwrap this.\n"),
]
DIFFERENT = [
    ("a.py", "if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    ("a.py", "x = 'a b'", "x = 'a  b'"),
    ("a.py", "x = 'a # b'", "x = 'a # c'"),
    ("a.py", "x = '''a\n  b'''", "x = '''a\n    b'''"),
    ("a.py", "x = 'a'", "x = a"),
    ("a.py", "x = 'a'", "x = b'a'"),
    ("a.py", "x = '\\n'", "x = r'\\n'"),
    ("a.py", "x = f'{a}'", "x = '{a}'"),
    ("a.py", "x = f'{a=}'", "x = '{a=}'"),
    ("a.py", "x = f'{a = }'", "x = f'{a=}'"),
    ("a.py", "x = f'{a:>3}'", "x = f'{a:>4}'"),
    ("a.py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("a.py", "x = (1,)", "x = (1)"),
    ("a.py", "x = a[1,]", "x = a[1]"),
    ("a.py", "x = 1.0", "x = 1"),
    ("a.py", "f((a, b))", "f(a, b)"),
    ("a.py", "assert (a, b)", "assert a, b"),
    ("a.py", "x = (a < b) < c", "x = a < b < c"),
    ("a.py", "x = (await a).b", "x = await a.b"),
    ("a.js", "function f() { return a }", "function f() { return\na }"),
    ("a.js", "for (a;;) {}", "for (;a;) {}"),
    ("a.js", "if (a); b()", "if (a) b()"),
    ("a.js", "x = [a,,]", "x = [a,]"),
    ("a.js", "f = () => ({})", "f = () => {}"),
    ("a.js", "x = (a?.b).c", "x = a?.b.c"),
    ("a.js", "f((a, b))", "f(a, b)"),
    ("a.js", "x = /a b/", "x = /a  b/"),
    ("a.ts", "type A = (B | C)[]", "type A = B | C[]"),
    ("a.go", 'var a = "\\n"', "var a = `\\n`"),
    ("a.rs", "fn f() -> A { g() }", "fn f() -> A { g(); }"),
    ("a.rs", "const A: T = (1,);", "const A: T = (1);"),
    ("a.c", "char *a = 'a';", 'char *a = "a";'),
    ("a.c", "int a = *(p + 1);", "int a = *p + 1;"),
    ("a.kt", "val x = (a + b) * c", "val x = a + b * c"),
    ("a.swift", "let x = try! f()", "let x = try? f()"),
    ("a.rb", "puts '#{a}'", 'puts "#{a}"'),
    ("a.php", "<?php f('$a');", '<?php f("$a");'),
    ("a.sh", "echo '$a'", 'echo "$a"'),
    ("a.sh", 'rm "$a"', "rm $a"),
    ("a.sh", 'rm "$a"/b', 'rm "$a" /b'),
    ("a.sh", "a\nb", "a b"),
    ("a.sh", "cat <<E\n a $b\nE", "cat <<E\n c $b\nE"),
    ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ("a.yaml", "a: b#c", "a: b#d"),
    ("a.yaml", "run: rm -r a/ b", "run: rm -r a /b"),
    ("a.json", '{"a": "b c"}', '{"a": "b  c"}'),
    ("Makefile", "a:\n\tb", "a:\nb"),
]


def tokens(path, source):
    return read_code(path, source + "\n").tokens.texts


@pytest.mark.parametrize(("path", "one", "other"), SAME)
def test_formatting_keeps_the_tokens(path, one, other):
    assert tokens(path, one) == tokens(path, other)


@pytest.mark.parametrize(("path", "one", "other"), DIFFERENT)
def test_a_change_of_meaning_changes_the_tokens(path, one, other):
    assert tokens(path, one) != tokens(path, other)


@pytest.mark.parametrize("name", sorted(sample.stem for sample in SAMPLES.glob("*.before")))
def test_real_formatters_keep_the_tokens(name):
    before, after = ((SAMPLES / f"{name}.{stage}").read_text("utf-8") for stage in ("before", "after"))
    assert tokens(name, before) == tokens(name, after)


def combinations(operands):
    shapes = ["{} + {}", "{} * {}", "{} - {}", "{} ** {}", "{} < {}", "{} and {}", "{} or (not {})", "{}({})"]
    shapes += ["[{}, -{}]", "{}[{}]", "{} if c else {}", "({}, {})", "{}.b | {}", "(lambda: {})({})"]
    operands = operands | operands.map("({})".format)
    return st.builds(str.format, st.sampled_from(shapes), operands, operands)


expressions = st.recursive(
    st.sampled_from(["a", "some_long_name", "'text'", "2.50"]), combinations, max_leaves=8
)


@given(expressions, st.data())
def test_parentheses_that_change_the_meaning_change_the_tokens(expression, data):
    source = f"x = [({expression})]"
    start = data.draw(st.sampled_from([at for at, character in enumerate(source) if character == "("]))
    end = next(
        at
        for at in range(start + 1, len(source))
        if source[start:at].count("(") == source[start:at].count(")")
    )
    bare = f"{source[:start]} {source[start + 1 : end - 1]} {source[end:]}"
    try:
        same_meaning = ast.dump(ast.parse(source)) == ast.dump(ast.parse(bare))
    except SyntaxError:
        return
    assert same_meaning or tokens("a.py", source) != tokens("a.py", bare)


@given(st.lists(expressions, min_size=1, max_size=4), st.integers(10, 60))
def test_ruff_format_keeps_the_tokens(values, width):
    source = "def f():\n" + "".join(f"  if {value}: return {value}\n" for value in values)
    command = [sys.executable, "-m", "ruff", "format", "--isolated", f"--line-length={width}", "-"]
    formatted = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    assert tokens("a.py", source) == tokens("a.py", formatted)


@given(
    st.sampled_from(sorted({path for path, _, _ in SAME + DIFFERENT})),
    st.lists(st.sampled_from([*"(){}[]'\"`\\#$,;:=|<>é \n", "f'", "def a", "${", "//", "<<E\n", "1."])).map(
        "".join
    ),
)
def test_any_text_gives_tokens_in_order(path, source):
    found = read_code(path, source).tokens
    assert found.starts == sorted(found.starts)
    assert all(0 <= start <= end <= len(source) for start, end in zip(found.starts, found.ends, strict=True))
