import pytest


@pytest.fixture
def app(project):
    project.commit(
        "src/app.py",
        "src/gone.py",
        "src/api/routes.py",
        "src/api/user.spec.ts",
        "docs/guide.md",
        {".gitignore": "dist/\r\n\r\n.env\r\n", "src/export.py": 'open("report.json", "w")'},
    )
    project.remove("src/gone.py")
    return project


def test_a_removed_file_is_an_error_that_names_the_commit(project):
    project.commit("src/app.py", "src/old.py")
    commit = project.remove("src/old.py")
    [finding] = project.findings("# Notes\r\n\r\nStart at `src/old.py:12`.\r\n")
    assert finding[:5] == ("stale-path", "error", "CLAUDE.md", 3, "src/old.py")
    assert finding.message == f"src/old.py was removed in {commit}"
    assert (finding.suggestion, finding.proven) == ("", False)


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("Start at `src/missing.py`.", "src/missing.py"),
        ("Start at **src/missing.py**.", "src/missing.py"),
        ("Start at src/missing.py, then go on.", "src/missing.py"),
        ("仕様は`docs\\missing.md`にあります。", "docs\\missing.md"),
        ("Read the [guide](manual.md#usage).", "manual.md"),
        ("Read the [guide](mdc:docs/manual.md).", "docs/manual.md"),
        ("See `HOOKS.md` for more.", "HOOKS.md"),
        ("The suite is `/src/suite.py`.", "/src/suite.py"),
        ("Handlers match `src/handlers/*.py`.", "src/handlers/*.py"),
        ("```sh\npython tools/seed.py --all\n```", "tools/seed.py"),
        ("## Core (`src/`)\n- `app.py` - entry\n- `models.py` - tables", "models.py"),
        ("```\nproject/\n├── src/\n│   ├── app.py\n│   └── db.py  # tables\n```", "db.py"),
        ("```\nsrc/\n  app.py\n  gone.py # old\n```", "gone.py"),
        ("Never edit `src/gone.py` by hand.", "src/gone.py"),
        ("`src/gone.py` never blocks.", "src/gone.py"),
        ("Do not guess; read `src/gone.py`.", "src/gone.py"),
        ("Copy the pattern, e.g. from `src/gone.py`.", "src/gone.py"),
        ("- `src/gone.py`: Removed unused flags", "src/gone.py"),
        ("`src/gone.py` → `src/app.py` → the database", "src/gone.py"),
        ("The logic is in `gone.py`.", "gone.py"),
        ("Run `pytest src/gone.py::test_all`.", "src/gone.py"),
    ],
)
def test_claims(app, text, mention):
    assert app.reported(text) == [mention]


@pytest.mark.parametrize(
    "text",
    [
        "`routes.py`, `api/routes.py`, `@/api/routes`, `SRC/App.py` and `src/**/*.py`",
        "Never create `src/gone.py`.",
        "Do not add a\n`src/gone.py` again.",
        "Use `src/app.py` instead of `src/gone.py`.",
        "We removed `src/gone.py`.",
        "`src/gone.py` was merged into the app.",
        "`src/gone.py` → `src/app.py`",
        "Going through `src/gone.py` breaks discovery.",
        "## Removed\n- `src/gone.py`",
        "These were deleted:\n- `src/gone.py`",
        "Name it after the feature, e.g. `src/billing.py`.",
        "Create `src/billing.py`.",
        "Read `docs/local.md` if it exists.",
        "## Planned\n- `src/billing.py`",
        "`src/<name>.py`, `src/my_feature.py`, `path/to/file.py`, `src/acme.py`",
        "The bundle is `dist/app.js`; settings are in `.env`.",
        "```\ndist/\n  app.js\n```",
        "`~/.config/app.toml`, `/tmp/out.json`, `C:\\app\\a.py`, `$HOME/a.py`, `../sibling/a.py`",
        "[site](https://example.com/a.md) and `github.com/acme/tool/main.go`",
        "Checked against `codex-rs/core/src/manifest.rs`.",
        "Branches: `feature/auth`, `fix/{ticket}`. Routes: `/api/users`, `/src/`. Run `/compact`.",
        "UI/UX in Node.js, on 3.10/3.11, with Response.json() and `window.fetch`",
        "- `src/app.py` - code\n- `.spec.ts` - tests\n- `.git/hooks/run.sh` - hook",
        "The totals are in `docs/report.json`.",
        "```sh\npytest src/test_one.py > src/log.txt\nmkdir src/new/\n```",
        "```python\nopen('src/missing.py')\n```",
        "<!--\n```sh\npython src/gone.py\n```\n-->",
        "```\ncheckout-name/\n  src/\n  docs/\n```",
        "Keep these in the session folder:\n- `task.md`: goals\n- `walkthrough.md`: proof",
        "`src/a.ts`, `src/b.ts` and `src/c.ts` make up a typical service.",
    ],
)
def test_no_claims(app, text):
    assert app.reported(text) == []


def test_a_path_may_start_at_the_file_or_at_the_root(project):
    project.commit("web/src/index.ts", "src/index.ts", "ci/run.yml")
    project.remove("src/index.ts")
    assert project.reported("`src/index.ts` and `ci/run.yml`", path="web/CLAUDE.md", folder="web") == []


def test_a_path_may_start_where_cd_led(project):
    project.commit("web/bin/run.sh", "bin/run.sh")
    project.remove("bin/run.sh")
    assert project.reported("```sh\ncd web\n./bin/run.sh\n```") == []
    assert project.reported("```sh\ncd web\n```\n```sh\n./bin/run.sh\n```") == ["./bin/run.sh"]


def test_a_namesake_hides_no_move_from_a_stated_place(project):
    project.commit("src/core/files/a.txt", "src/core/app.py")
    project.move("src/core/files", "src/legacy/files")
    assert project.reported("## Core (`src/core/`)\n- `files/` - samples") == ["files/"]
    assert project.reported("The samples are in `files/`.") == []


def test_a_removed_name_that_is_a_convention_or_a_suggestion_is_in_doubt(project):
    project.commit("src/main.rs", "projects/a.md", "src/cli.rs")
    project.remove("src/main.rs", "projects")
    assert (
        project.reported("Declare modules in `main.rs`.\n\nRecommended layout:\n- `projects/` - notes") == []
    )


def test_a_file_that_is_now_generated_is_not_stale(project):
    project.commit("web/manifest.json", "web/app.js")
    project.remove("web/manifest.json")
    project.commit({".gitignore": "web/manifest.json"})
    assert project.findings("`web/manifest.json`") == []


def test_links_of_a_file_outside_the_repository_are_not_ours(app):
    assert app.reported("[notes](topic.md), `src/gone.py`", path="~/memory/MEMORY.md") == ["src/gone.py"]


def test_a_diagram_is_judged_as_a_whole(app):
    diagram = "```\ndocs/\nsrc/\n├── app.py\n└── api/\n    ├── a.py\n    ├── b.py\n    └── c.py\n```"
    assert app.reported(diagram) == ["a.py", "b.py", "c.py"]


def test_a_flood_of_missing_paths_ends_with_a_notice(app):
    findings = app.findings("`src/gone.py`\n\n" * 1500 + "a/" * 900 + "b.py")
    assert len(findings) == 1001
    assert findings[-1].message.endswith("the rest were not judged")


def test_a_diagram_of_ignored_output_is_not_moved_to_the_root(project):
    project.commit("demos/gifs/a.gif", "demos/build.sh", {".gitignore": "site/assets/"})
    project.remove("demos/gifs")
    assert project.reported("```\nsite/assets/\n  gifs/\n```", path="demos/CLAUDE.md", folder="demos") == []


def test_a_list_of_folders_nested_without_end_is_read_quickly(project):
    project.commit("src/app.py")
    outline = "".join(f"{' ' * depth}- `folder{depth}/`\n" for depth in range(900))
    assert project.reported(f"{outline}\n# Code\n\nSee [the app](src/app.py).") == []
