import pytest

from stillgood.repo.shell import commands, without_heredocs


def words(script):
    return [command.words for command in commands(script)]


def programs(script):
    return [command.program for command in commands(script) if command.program]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("", []),
        ("a 'b c' \"d e\" f\\ g ''", [["a", "b c", "d e", "f g", ""]]),
        ('a "x\\"y" "\\n" $\'1\\t\\\'2\'', [["a", 'x"y', "\\n", "1\t'2"]]),
        ("a b#c # d; e\nf", [["a", "b#c"], ["f"]]),
        ("a \\\n  b\\\nc \\\r\n d\r\ne", [["a", "bc", "d"], ["e"]]),
        ("a&&b||c;d|e|&f&g", [[letter] for letter in "abcdefg"]),
        ("a 2>&1 >out 3 <in", [["a", "3"]]),
        ("a ${b:-c d} $((1 << 2))\ne", [["a", "${b:-c d}", "$((1 << 2))"], ["e"]]),
        ("a 'unclosed", [["a", "unclosed"]]),
        ("echo if done } ';'", [["echo", "if", "done", "}", ";"]]),
        ("cat src\\app\\_a.py", [["cat", "src\\app\\_a.py"]]),
    ],
)
def test_words(script, expected):
    assert words(script) == expected


@pytest.mark.parametrize(
    "script",
    [
        "cd x && npm install",
        "(cd x; npm install)",
        "((a && b) || npm install)",
        "{ npm install; } > log",
        "time (npm install)",
        "! npm install",
        "A=1 B='2 3' npm install",
        "list=(a b) npm install",
        "env -u A B=1 sudo -u me nice -n 5 timeout -k 1 60 npm install",
        "command npm install",
        "\\npm 'install'",
        "ls | xargs -n 1 npm install",
        "mise exec node@20 -- npm install",
        "uv run --with x npm install",
        "pnpm --filter web exec npm install",
        "bundle exec npx -y npm install",
        "/usr/bin/npm install",
        "C:\\node\\NPM.CMD install",
        '& "C:\\Program Files\\node\\npm.exe" install',
        'echo "$(npm install)"',
        "echo `npm install`",
        "echo ${a:-$(npm install)}",
        "diff <(npm install) b",
        "while read a; do :; done < <(npm install)",
        "bash -lc 'cd x && npm install'",
        "bash -euo pipefail -c \"sh -c 'npm install'\"",
        "eval npm install",
        'pwsh -NoProfile -Command "npm install"',
        "if npm install; then a; fi",
        "if a; then b; elif c; then d; else npm install; fi",
        "for d in a b; do npm install; done",
        "for ((i = 0; i < 2; i++)); do npm install; done",
        "case $a in x) b;; y|z) npm install;; esac",
        "setup() { npm install; }",
        "function setup {\n npm install\n}",
        "[[ -f a && b > c ]] && npm install",
        "cat <<EOF\ntext\nEOF\nnpm install",
        "cat <<-A <<'B' && b\n\t1\n\tA\n2\nB\nnpm install",
        "git commit -m \"$(cat <<'EOF'\ndon't :)\nEOF\n)\" && npm install",
        "a=$(cat <<EOF\ntext\nEOF)\nnpm install",
        "(" * 100 + "a; npm install" + ")" * 50,
    ],
)
def test_finds_a_command_wherever_it_runs(script):
    assert [c.words[1:] for c in commands(script) if c.program == "npm"] == [["install"]]


@pytest.mark.parametrize(
    "script",
    [
        'git commit -m "drop npm install"',
        "git commit -m 'a; npm install `npm install` $(npm install)'",
        'echo "\\$(npm install)" \\; npm install',
        "a # ; npm install",
        "cat > notes <<EOF\nnpm install\nEOF",
        "cat <<< 'npm install'",
        "command -v npm",
        "for tool in npm yarn; do a; done",
        "case $a in npm) b;; yarn|npm) c;; esac",
        "tools=(npm install)",
        "npm() { a; }",
        "bash script.sh -c 'npm install'",
    ],
)
def test_text_is_not_a_command(script):
    assert "npm" not in programs(script)


@pytest.mark.parametrize(
    ("script", "directory"),
    [
        ("x", ""),
        ("cd a && cd ./b/ && x", "a/b"),
        ("cd a/b; cd ../../..; x", ".."),
        ("cd a; cd /srv/app; x", "/srv/app"),
        ("cd /; cd srv; x", "/srv"),
        ("cd a; cd 'C:\\Users\\Zoë\\my app'; x", "C:/Users/Zoë/my app"),
        ("cd a; cd b; cd -; x", "a"),
        ("cd; x", "~"),
        ('cd a; cd "$ROOT/.."; x', "$ROOT/.."),
        ("(cd a); x", ""),
        ("cd a; (cd b; x)", "a/b"),
        ("{ cd a; }; x", "a"),
        ("echo $(cd a); cd b | c; bash -c 'cd d'; f() { cd e; }; x", ""),
        ("pushd a; pushd b; popd; x", "a"),
    ],
)
def test_directory(script, directory):
    assert commands(script)[-1].directory == directory


def test_redirections():
    (command,) = commands("a <in >>'my log' 2>&1")
    found = [(r.descriptor, r.operator, r.target.text, r.writes_file) for r in command.redirections]
    assert found == [("", "<", "in", False), ("", ">>", "my log", True), ("2", ">&", "1", False)]


def test_wrappers_are_kept_apart():
    (command,) = commands('CI=1 timeout 9 uv run bash -c \'time pytest -k "a b" "c" $X *.py\' 2>&1')
    assert command.wrappers == ["CI=1", "timeout", "9", "uv", "run", "time"]
    assert command.canonical() == "CI=1 uv run pytest -k 'a b' c $X *.py"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("cat > a <<'EOF' && b\n1\n2\nEOF\nc", "cat > a <<'EOF' && b\n[heredoc omitted]\nEOF\nc"),
        ("cat <<EOF\r\n1\r\nEOF\r\nc", "cat <<EOF\r\n[heredoc omitted]\nEOF\r\nc"),
        ("cat <<EOF\nnever closed", "cat <<EOF\n[heredoc omitted]\n"),
        ('a "$(cat <<E\n1\nE\n)"', 'a "$(cat <<E\n[heredoc omitted]\nE\n)"'),
        ('bash -lc "cat <<E\n1\nE" && b', "bash -lc 'cat <<E\n[heredoc omitted]\nE' && b"),
        ("python -c 'a = 1 << b\nprint(a)'", "python -c 'a = 1 << b\nprint(a)'"),
    ],
)
def test_without_heredocs(script, expected):
    assert without_heredocs(script) == expected
