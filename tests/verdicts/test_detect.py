import subprocess
import sys

import pytest

from stillgood.capture.verdicts.detect import edits_before_checks, find_checks
from stillgood.capture.verdicts.dialects import DIALECTS
from stillgood.capture.verdicts.runners import RUNNERS, TASK_RUNNERS
from stillgood.repo.shell import commands

WHOLE = {
    "test": "pytest; pytest -x -n 4 --tb short; python3.12 -X dev -m pytest; .venv/Scripts/pytest.exe; "
    "coverage run -m pytest; python -m unittest discover; python manage.py test; tox; nox; hatch run test; "
    "npm test; npm t; npm run test:ci; pnpm -r test; yarn jest; bun test; bun run test; npx vitest@3 run; "
    "node --test; go test -count 1 -race ./...; cargo +nightly test --workspace; cargo nextest run; "
    "./mvnw -q clean verify; .\\gradlew.bat test; bundle exec rspec; bin/rails test; rake; "
    "dotnet test -c Release; bash run_tests.sh; "
    "make -j 4 lint test; just test; mise run test; mise test; task test; ./scripts/test.sh",
    "lint": "ruff check .; ruff format --check; black --check .; eslint .; npm run lint:fix; go vet ./...; "
    "golangci-lint run ./...; cargo clippy -- -D warnings; rubocop; make fmt-check; script/lint",
    "types": "mypy --strict .; pyright; npx tsc --noEmit; cargo check; pnpm type-check",
    "build": "go build -o bin/app ./...; go test -c ./...; cargo test --no-run; make; npm run build; "
    "mvn install; ./gradlew assemble; dotnet build",
    "other": "make check",
}
FILTERED = (
    "pytest -k login; pytest tests/test_a.py::test_b; pytest --lf; go test ./pkg; go test .; "
    "go test -run=A ./...; cargo test login; cargo test -p core; jest -t login; npm test -- a.test.js; "
    "npm run test:unit; pnpm --filter web test; yarn workspace web test; mise run test -- -run A; "
    "make -C api test; make test PKG=api; mvn test -Dtest=A; gradle :api:test; gradle test --tests A; "
    "rspec spec/a_spec.rb:3; ruby -Itest test/a_test.rb; dotnet test --filter A; mypy a.py; xargs pytest"
)
NOT_CHECKS = (
    "pytest --version; pytest --help; pytest --collect-only -q; echo pytest; grep 'go test' Makefile; "
    "which pytest; command -v pytest; pip install pytest; stillgood run -- pytest; "
    "python -m stillgood run -- pytest; cat test.sh; test -f a; /usr/bin/test -f a; "
    "uv run stillgood run -- go test ./...; git commit -m 'npm test'; "
    "npm ci; npm install jest; yarn add jest; npm run; npm run dev; npm run test:watch; jest --watch; "
    "make -n test; make clean; make deploy; mise run fmt; mise install; ruff format .; black .; cargo fmt; "
    "node a.js; python a.py; python -c 'import pytest'; bash -n test.sh; go run .; go test -list . ./...; "
    "python build_index.py; python scripts/check_user.py; ./build/app; tsc -v; gradle spotlessApply"
)


def checks_in(script):
    return find_checks(commands(script))


@pytest.mark.parametrize(
    ("kind", "script"), [(k, s) for k, group in WHOLE.items() for s in group.split("; ")]
)
def test_whole_checks(kind, script):
    assert [(check.kind, check.filtered) for check in checks_in(script)] == [(kind, False)]


@pytest.mark.parametrize("script", FILTERED.split("; "))
def test_filtered_checks(script):
    assert [check.filtered for check in checks_in(script)] == [True]


@pytest.mark.parametrize("script", NOT_CHECKS.split("; "))
def test_not_checks(script):
    assert checks_in(script) == []


def test_a_check_can_be_run_again_alone():
    found = checks_in(
        'cd api && CI=1 timeout 60 uv run  pytest -k "a or b" 2>&1 | tail -5; (cd ../web; npm test)'
    )
    assert [(check.command, check.directory) for check in found] == [
        ("CI=1 uv run pytest -k 'a or b'", "api"),
        ("npm test", "web"),
    ]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("mise run fmt && mise run lint && mise run test", True),
        ("ruff check --fix . && pytest", True),
        ("make fmt test", True),
        ("sed -i s/a/b/ a.py; pytest > result.txt", True),
        ("git -C . pull && pytest | tee result.txt; git commit -am done", True),
        ("cat > a.py <<EOF\nx\nEOF\npytest", True),
        ("python3 - <<EOF\nx\nEOF\npytest", True),
        ("pytest", False),
        ("ruff format .", False),
        ("ruff format --check . && git checkout -b topic && rm -f /tmp/a && pytest", False),
        ("pytest && ruff format .", False),
        ("git stash && pytest; git stash pop", False),
        ("gofmt -w . && go vet ./... && sed -i s/a/b/ a.go && go test ./...", False),
    ],
)
def test_edits_before_checks(script, expected):
    assert edits_before_checks(commands(script)) is expected


def test_every_dialect_that_a_runner_names_exists():
    named = {name for runner in (RUNNERS | TASK_RUNNERS).values() for name in runner.dialects.split()}
    assert named <= set(DIALECTS)


def test_detection_imports_nothing_costly():
    program = (
        "import sys, stillgood.capture, stillgood.repo; before = set(sys.modules);"
        "import stillgood.capture.verdicts.detect; print(*set(sys.modules) - before)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    ours = ("stillgood.capture.verdicts", "stillgood.repo.shell", "__future__")
    assert [name for name in imported if not name.startswith(ours)] == []
    assert "stillgood.capture.verdicts.dialects" not in imported
