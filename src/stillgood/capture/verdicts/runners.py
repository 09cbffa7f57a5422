"""Programs that check code, and how to read their arguments.

Option lists are plain strings, split on a match, so that importing this table costs almost nothing.
"""

from __future__ import annotations


class Runner:
    """`valued` options take a value, `filters` select a subset, and `inert` ones make it no check.

    A runner with `needs` is a check only with one of those options: `black` rewrites, `black --check` checks.
    `dialects` names its output formats; with none, it starts other runners and may print any.
    """

    __slots__ = ("dialects", "filters", "inert", "kind", "needs", "valued")

    def __init__(
        self,
        kind: str,
        dialects: str,
        *,
        valued: str = "",
        filters: str = "",
        inert: str = "",
        needs: str = "",
    ) -> None:
        self.kind = kind
        self.dialects = dialects
        self.valued = valued
        self.filters = filters
        self.inert = inert
        self.needs = needs


_PYTEST = Runner(
    "test",
    "pytest coverage",
    valued="-n -p -c -o -W -r --tb --maxfail --timeout --durations --color --cov --cov-report "
    "--cov-fail-under --junitxml --junit-xml --rootdir --basetemp --dist --log-level --log-cli-level",
    filters="-k -m --lf --last-failed --sw --stepwise --deselect --ignore --ignore-glob --testmon",
    inert="--collect-only --co --fixtures --markers --setup-plan --setup-only -V",
)
_UNITTEST = Runner("test", "unittest", valued="-t --settings --verbosity", filters="-k -s -p --tag")
_JAVASCRIPT_VALUED = "-c --config --reporter --reporters --maxWorkers --timeout --require -r --import"
_JAVASCRIPT_FILTERS = (
    "-t -g -f -o --testNamePattern --testPathPattern --testPathPatterns --test-name-pattern --test-only "
    "--grep --fgrep --onlyChanged --onlyFailures --changed --changedSince --shard --project --selectProjects "
    "--filter"
)
_GO_VALUED = "-tags -count -timeout -o -p -parallel -cpu -coverprofile -covermode -coverpkg -ldflags -mod"
_CARGO_VALUED = "--features -F --target --profile -j --jobs --color --test-threads -D -W -A --message-format"
_CARGO_FILTERS = (
    "-p --package --lib --bin --test --doc --example --exclude --skip --ignored --manifest-path -E"
)
_DOTNET_VALUED = "-c --configuration -v --verbosity -l --logger -o --output -r --collect --results-directory"


def _javascript_tests(dialect: str, needs: str = "") -> Runner:
    return Runner(
        "test",
        dialect,
        valued=_JAVASCRIPT_VALUED + " --test-reporter",
        filters=_JAVASCRIPT_FILTERS,
        inert="--listTests --showConfig --clearCache --init --list --ui --dry-run list watch",
        needs=needs,
    )


def _cargo(kind: str, dialects: str = "rustc", needs: str = "") -> Runner:
    return Runner(kind, dialects, valued=_CARGO_VALUED, filters=_CARGO_FILTERS, inert="--list", needs=needs)


# A key is the program, then its subcommands.
RUNNERS = {
    # Python
    "pytest": _PYTEST,
    "py.test": _PYTEST,
    "unittest": _UNITTEST,
    "unittest discover": _UNITTEST,
    "manage.py test": _UNITTEST,
    "tox": Runner("test", "", valued="-c -p", filters="-e -m -f", inert="-l -a list config --notest"),
    "nox": Runner("test", "", valued="-f", filters="-s -e -k -t -p --session", inert="-l --list"),
    "ruff check": Runner(
        "lint",
        "ruff",
        valued="--config --output-format --target-version --line-length",
        filters="--select --ignore --exclude",
        inert="--show-files --show-settings --add-noqa --fix-only --exit-zero",
    ),
    "ruff format": Runner("lint", "formatter", valued="--config --line-length", needs="--check --diff"),
    "black": Runner("lint", "formatter", valued="--config -l --line-length", needs="--check"),
    "flake8": Runner(
        "lint", "flake8", valued="--config --max-line-length", filters="--select", inert="--exit-zero"
    ),
    "pylint": Runner("lint", "flake8", valued="--rcfile -j", filters="--disable -E", inert="--exit-zero"),
    "lint-imports": Runner("lint", "compiler", valued="--config", filters="--contract"),
    "pre-commit run": Runner("lint", "compiler", valued="-c --config", filters="--files"),
    "mypy": Runner("types", "mypy", valued="--config-file --python-version --platform", filters="-p -m"),
    **dict.fromkeys(
        ("pyright", "basedpyright"), Runner("types", "pyright", valued="--pythonversion", filters="-p")
    ),
    **dict.fromkeys(("ty check", "pyrefly check"), Runner("types", "compiler")),
    # JavaScript and TypeScript
    "jest": _javascript_tests("jest coverage"),
    "vitest": _javascript_tests("vitest"),
    "vitest run": _javascript_tests("vitest"),
    "mocha": _javascript_tests("mocha"),
    "bun test": _javascript_tests("bun"),
    "deno test": _javascript_tests(""),
    "playwright test": _javascript_tests(""),
    **dict.fromkeys(("node", "tsx"), _javascript_tests("node", needs="--test")),
    **dict.fromkeys(
        ("tsc", "vue-tsc", "tsgo"),
        Runner("types", "tsc", filters="-p --project", inert="-v -w --init --showConfig"),
    ),
    "eslint": Runner(
        "lint",
        "eslint",
        valued="-c --config --ext -f --format --max-warnings",
        inert="-v --init --print-config",
    ),
    "prettier": Runner("lint", "formatter", valued="--config --ignore-path", needs="--check -c"),
    **dict.fromkeys(
        ("biome check", "biome lint", "biome ci", "oxlint", "next lint"), Runner("lint", "compiler")
    ),
    **dict.fromkeys(("vite build", "next build"), Runner("build", "tsc compiler", valued="--mode")),
    # Go
    "go test": Runner(
        "test", "go", valued=_GO_VALUED, filters="-run -skip -short -bench -fuzz", inert="-list -n"
    ),
    "gotestsum": Runner("test", "go", valued=_GO_VALUED + " -f --format", filters="-run -skip -short"),
    "go build": Runner("build", "gc", valued=_GO_VALUED, inert="-n"),
    **dict.fromkeys(("go vet", "staticcheck"), Runner("lint", "gc", valued=_GO_VALUED)),
    "golangci-lint run": Runner(
        "lint",
        "golangci-lint",
        valued="-c --config --timeout --build-tags",
        filters="--new --new-from-rev --enable-only",
    ),
    # Rust
    **dict.fromkeys(("cargo test", "cargo t", "cargo nextest run"), _cargo("test", "cargo rustc")),
    **dict.fromkeys(("cargo build", "cargo b"), _cargo("build")),
    **dict.fromkeys(("cargo check", "cargo c"), _cargo("types")),
    "cargo clippy": _cargo("lint"),
    "cargo fmt": _cargo("lint", "formatter", needs="--check"),
    # Ruby
    "rspec": Runner(
        "test",
        "rspec",
        valued="-f --format -r --require -I --seed --order -o",
        filters="-e --example -t --tag --only-failures -n --next-failure",
        inert="-v --init --dry-run",
    ),
    "rails test": Runner("test", "minitest", valued="--seed", filters="-n --name"),
    **dict.fromkeys(
        ("rubocop", "standardrb"),
        Runner(
            "lint",
            "rubocop",
            valued="-c --config -f --format",
            filters="--only --except",
            inert="-v -V -L --show-cops",
        ),
    ),
    # .NET
    "dotnet test": Runner(
        "test",
        "vstest msbuild",
        valued=_DOTNET_VALUED,
        filters="--filter -f --framework",
        inert="-t --list-tests",
    ),
    "dotnet build": Runner("build", "msbuild", valued=_DOTNET_VALUED, filters="-f --framework"),
    "dotnet format": Runner("lint", "msbuild", valued=_DOTNET_VALUED, needs="--verify-no-changes"),
    # Shell
    "shellcheck": Runner("lint", "compiler", valued="-s -S -f -e"),
}

# With these, a test runner compiles the tests and runs none.
COMPILE_ONLY = {"go test": "-c", "cargo test": "--no-run"}

# Programs that run named tasks. The task's name gives the kind.
_PACKAGE_SCRIPTS = Runner(
    "other",
    "",
    valued="--loglevel --reporter",
    filters="-w --workspace --prefix -F --filter -C --dir --cwd workspace " + _JAVASCRIPT_FILTERS,
)
_MAVEN = Runner(
    "other",
    "maven",
    valued="-P -T -s -D",
    filters="-pl --projects -f --file -Dtest -Dit.test -Dgroups",
    inert="-v",
)
_GRADLE = Runner(
    "other",
    "gradle",
    valued="--console --warning-mode",
    filters="--tests -x -p --project-dir",
    inert="-v -m --dry-run",
)
TASK_RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "turbo", "nx"), _PACKAGE_SCRIPTS),
    **dict.fromkeys(("mvn", "mvnw"), _MAVEN),
    **dict.fromkeys(("gradle", "gradlew"), _GRADLE),
    **dict.fromkeys(
        ("make", "gmake"),
        Runner("other", "", valued="-f --file", filters="-C --directory", inert="-n --dry-run -q -p -v -t"),
    ),
    "just": Runner(
        "other", "", valued="-f --justfile", filters="-d", inert="-n --dry-run -l --list -s --show"
    ),
    "mise": Runner("other", "", valued="-j --jobs -E --env", filters="-C --cd", inert="-n --dry-run"),
    "task": Runner(
        "other", "", valued="-t --taskfile", filters="-d --dir", inert="-n --dry -l --list --summary"
    ),
    "rake": Runner("other", "", valued="-f", inert="-n --dry-run -T -D"),
    "poe": Runner("other", ""),
}
# These take any number of tasks. The others take one, and then its arguments.
TAKE_MANY_TASKS = frozenset(
    ("make", "gmake", "just", "task", "rake", "turbo", "mvn", "mvnw", "gradle", "gradlew")
)

SCRIPT = Runner("other", "")
