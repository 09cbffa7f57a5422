"""What an agent runs and what it prints: shell scripts, runners' output and secrets."""

from fuzz import target
from stillgood.capture.intake import refine
from stillgood.capture.redact import redact
from stillgood.capture.verdicts.judge import judge
from stillgood.model.events import Event
from stillgood.repo.shell import commands
from stillgood.repo.shell.syntax import quote

KEY = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ"


@target(
    "set -eo pipefail; cd a && CI=1 uv run pytest -k 'x y' 2>&1 | tail -5 || exit 1; echo $?",
    "f() { cat <<-E >a\n\t$(b `c`)\n\tE\n}; case $x in a) bash -c \"echo $'b' | tee ${c:-d}\";; esac",
    "for ((i=0;i<<2;)); do sudo -u a timeout 5 npm run test:unit >log & done; [[ a ]] && sed -i s a <(b)",
)
def shell_scripts(data: bytes) -> None:
    script = data.decode("utf-8", "replace")
    for exit_code in (0, 1):
        event = Event(
            "shell", script, {"exit": exit_code, "output": "0\n1 passed in 1s"}, origin="transcript"
        )
        refine(event, "", lambda path, _: path)
    assert [command.words for command in commands(f"x {quote(script)}")] == [["x", script]]


@target(
    "FAILED a.py::b - assert 1\n=== 1 failed, 2 passed in 0.1s ===",
    '{"Action":"output","Output":"--- FAIL: TestA (0.00s)\\n"}\nok  \ta\t0.1s',
    "\x1b[1mTest Suites: 1 passed\x1b[0m\r\nTests: 2 passed\nmake: *** [Makefile:2: test] Error 1",
)
def a_failed_run_is_no_pass(data: bytes) -> None:
    outcome = judge(commands("make test"), data.decode("utf-8", "replace"), 2)
    assert outcome is not None
    assert outcome.result != "pass"
    assert all(len(line) <= 200 for line in outcome.failures)


@target(
    f'PASSWORD="two words 99" curl -u a:letmein https://a:b1@c -H "Authorization: Bearer {KEY}"',
    "the key is aB3dE5gH7jK9mN1pQ2sT4vW6yZ8c; my password is hunter2! <private>a</private> mysql -pS3cret",
)
def redaction_leaves_nothing_for_a_second_pass(data: bytes) -> None:
    once = redact(f"{data.decode('utf-8', 'replace')}\n{KEY}")
    assert KEY not in once
    assert redact(once) == once
