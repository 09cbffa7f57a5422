"""Guards promoted to tests, run by the real runners. RUNNERS_DIR has `go` from conda-forge and `js` from npm."""

import json
import os
import sys
from pathlib import Path

import pytest
from support.needs import need

from stillgood.app.promoting import promotion
from stillgood.app.promoting.plans import Request
from stillgood.checks.guards.portable import without_re2
from stillgood.model.errors import RefusedError

RUNNERS = Path(os.environ.get("RUNNERS_DIR", "missing"))
MODULES = RUNNERS / "js/node_modules"
TEXT = 'No debug.dump( "x" \'y\' `${z}` \\ """ */ {{ 1 }} %s \u2028 é 😀'
CODE = {
    "app/a.rb": "def send\n  sleep(1)\n  call('x')\nend\n",
    "frozen/v1.txt": "one\n",
    "README.md": "Never debug.dump(x)\n",
    "ci.sh": "# not npm install\npnpm install\n",
    ".gitignore": "node_modules\nignored/\n__pycache__\n",
    "ignored/a.rb": "debug.dump(1)\n",
}
HARMLESS = {
    "app/a.rb": 'def send\r\n    sleep( 1 )\r\n    call("x")\r\nend\r\n# more\r\n',
    "frozen/v1.txt": "one\r\n",
}
VIOLATIONS = {
    "app/new/b.rb": "ok\nDebug.dump(1)\n",
    "frozen/v2.txt": "two\n",
    "app/a.rb": "def send\n  call('x')\nend\n",
    "ci.sh": "cd web && npm install\n",
}


def package(*names, **fields):
    return {"package.json": json.dumps({"devDependencies": dict.fromkeys(names, "*"), **fields})}


SUITES = {
    "pytest": ({"tests/test_a.py": ""}, "tests/test_*.py", [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]),
    "unittest": ({"setup.py": ""}, "tests/test_*.py", [sys.executable, "-Bm", "unittest", "discover", "tests"]),
    "node": (package(), "test/*.test.mjs", ["node", "--test"]),
    "vitest": (package("vitest") | {"web/a.spec.ts": 'import { it } from "vitest";\nit("a", () => {});\n'}, "web/*guard.spec.ts", ["node", MODULES / "vitest/vitest.mjs", "run", "--no-isolate", "--pool=threads", "--no-file-parallelism"]),
    "jest": (package("jest"), "test/*.test.js", ["node", MODULES / "jest/bin/jest.js", "--runInBand", "--no-watchman", "--transform={}"]),
    "go": ({"go.mod": "module shop\n\ngo 1.20\n"}, "internal/guards/*_test.go", [RUNNERS / "go/bin/go", "test", "-vet=off", "-gcflags=all=-N -l -dwarf=false", "./..."]),
}  # fmt: skip


@pytest.fixture
def promote(bare, opened):
    def promote_one(record, to, **options):
        promotion.carry_out(
            opened(), promotion.plan(opened(), record.id, Request(to, **options), str(bare.root))
        )

    return promote_one


@pytest.mark.parametrize(
    "runner", [name for name in SUITES if name != "unittest"]
)  # which the next test runs
def test_it_passes_on_clean_code_and_fails_on_each_violation(bare, save, promote, runner):
    files, place, command = SUITES[runner]
    need(runner == "pytest" or RUNNERS.is_dir(), "RUNNERS_DIR, as .ci/run prepares it")
    bare.git("rm", "-rq", "src")
    bare.commit(CODE | files)
    if runner == "vitest":
        (bare.root / "node_modules").symlink_to(MODULES)
    record = save("deliberate", TEXT, files=["app/a.rb#send"])
    promote(record, "guard", forbid=r"(?i)\bdebug\.dump\(", files=["**"])
    promote(record, "guard", protect=True, files=["frozen"])
    promote(record, "guard", forbid_command="npm install")
    bare.write({"README.md": "Prose\n"})
    promote(record, "test")
    [written] = [path for path in bare.root.glob(place) if "guard" in path.name]
    assert "stillgood" not in written.read_text("utf-8").split("\n", 1)[1].replace(".stillgood", "")

    def run():
        done = bare.call(
            *command, env={"GOCACHE": str(RUNNERS / "go-cache"), "GOTOOLCHAIN": "local", "GOPROXY": "off"}
        )
        return done.returncode, done.stdout + done.stderr

    bare.write(HARMLESS)
    code, output = run()
    assert code == 0, output
    assert [
        each for each in bare.json("check", code=None)["findings"] if each["code"] == "forbidden-pattern"
    ] == []
    bare.write(VIOLATIONS)
    code, output = run()
    assert code == 1, output
    for said in ("app/new/b.rb:2", "frozen/v2.txt", "app/a.rb: ", "ci.sh:1", TEXT[:-6]):
        assert said in output


def test_prose_may_quote_a_pattern_and_a_second_promotion_renews_the_test(bare, save, promote):
    bare.commit(CODE)
    record = save("rule", "No dumps", forbid=r"debug\.dump\(")
    promote(record, "guard", protect=True, files=["frozen"])
    promote(record, "test")
    bare.write({"frozen/v1.txt": "meant\n"})
    assert bare.call(*SUITES["unittest"][2]).returncode == 1
    promote(record, "test")
    assert bare.call(*SUITES["unittest"][2]).returncode == 0


def test_a_pattern_is_translated_or_refused(save, promote):
    assert without_re2(r"(?si)\Qa.b\E[[:digit:]](?P<n>\\p)\z") == (r"a\.b[0-9](\\p)(?![\s\S])", "ims")
    with pytest.raises(RefusedError, match=r"\\p"):
        promote(save("rule", "No Greek", forbid=r"\p{Greek}"), "test")
