import pytest

MANIFESTS = {
    "package.json": '{"scripts": {"test:unit": "x", "build": "x"}, "devDependencies": {"eslint": "9"}}',
    "web/package.json": '{"scripts": {"dev": "x"}, "devDependencies": {"@playwright/test": "1"}}',
    "deno.jsonc": '{"tasks": {"bundle": "x", /* more */ }, // end\n}',
    "Makefile": "APPS = api worker\ninclude tools.mk\nfmt lint: deps\n\tx\nrun-%:\n\tx\n$(APPS):\n\tx\n",
    "tools.mk": "tools:\n\tx\n",
    "docs/Makefile": "%:\n\tsphinx $@\n",
    "justfile": "alias t := test\nmod db\ntest *args:\n    x\n",
    "Taskfile.yml": "includes:\n  docs: ./docs\ntasks:\n  lint:fix:\n    aliases: [fix]\n",
    "mise.toml": '[tasks.build]\nalias = "b"\n',
    "mise-tasks/test/unit.sh": "x",
    "pyproject.toml": '[project]\nname = "shop"\noptional-dependencies = {dev = ["ruff"]}\n',
    "src/shop/__init__.py": "",
    "src/shop/cli.py": "",
}


@pytest.mark.parametrize(
    "command",
    [
        "npm run deploy",
        "npm test",
        "pnpm lint",
        "yarn run deploy",
        "bun run deploy",
        "deno task deploy",
        "make deploy",
        "make -j 4 fmt deploy",
        "just deploy",
        "task deploy",
        "mise run deploy",
        'pip install -e ".[dev,docs]"',
        "uv sync --extra docs",
        "python -m shop.server",
    ],
)
def test_missing(project, command):
    project.commit(MANIFESTS)
    assert project.reported(f"Generate it all: `{command}`") == [command]
    assert project.reported(f"```console\n$ CI=1 {command}  # no cache\n```") == [command]


def test_defined_out_of_sight(project):
    project.commit(MANIFESTS)
    commands = """
        npm run build -- --watch && npm install && npm run <script>
        cd web && npm run dev && cd ..
        pnpm --filter web dev; pnpm eslint .; pnpm playwright test; pnpm tsc; pnpm add left-pad
        bun test; deno task bundle
        make lint tools run-api worker VERBOSE=1; make -C docs html; make --directory docs html
        npm run deploy --if-present; yarn upgrade-interactive
        just t extra; just db migrate; task fix; task docs:serve; mise run b; mise run test:unit
        pip install "shop[dev]" "uvicorn[standard]"; python -m shop.cli; python -m pytest
        gradle build; bundle exec rake release
        cd ~/elsewhere && make deploy
    """
    assert project.reported(f"```sh{commands}```") == []


@pytest.mark.parametrize(
    "text",
    [
        "Use `make` commands, and make deploy scripts simple.",
        "```\nmake sure that it works\n```",
        "Never run `make deploy`.",
        "For example, `npm run deploy`.",
        "Run `npm run your-script`.",
    ],
)
def test_no_claims(project, text):
    project.commit(MANIFESTS)
    assert project.reported(text) == []


def test_a_removed_script_is_an_error_with_what_is_available(project):
    project.commit({"package.json": '{"scripts": {\n"build": "x",\n"test:all": "x"\n}}'})
    commit = project.commit({"package.json": '{"scripts": {\n"build": "x",\n"test:ci": "x"\n}}'})
    [finding] = project.findings("Run the tests without coverage: `npm run test:all`")
    assert (finding.code, finding.severity, finding.proven) == ("stale-command", "error", False)
    assert finding.message == (
        f"the script test:all was removed from package.json in {commit}; available scripts: test:ci, build"
    )


def test_targets_that_cannot_be_seen_leave_doubt(project):
    project.commit("README.md")
    assert project.reported("`make deploy`") == []
    project.commit({"Makefile": "include vendor/rules.mk\nall:\n"})
    assert project.reported("`make deploy`") == []


def test_a_removed_makefile_takes_its_targets_along(project):
    project.commit("README.md", {"Makefile": "deploy:\n\tx\n"})
    project.remove("Makefile")
    assert project.reported("`make deploy`") == ["make deploy"]


def test_a_dropped_tool(project):
    project.commit({"pyproject.toml": '[project]\ndependencies = [\n"isort",\n"pip",\n]\n'})
    project.commit({"pyproject.toml": '[project]\ndependencies = [\n"ruff",\n]\n[tool.ruff.lint.isort]\n'})
    assert project.reported("```sh\nisort src\nuvx isort src\npip list\n```") == ["isort"]
    assert project.reported("```\nisort     Sorts the imports\n```") == []
