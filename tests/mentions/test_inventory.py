import json
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.repo.manifests.formats import read_manifest


@pytest.mark.parametrize(
    ("path", "text", "declared"),
    [
        ("package.json", '{"scripts": {"t": "pg"},\n"dependencies": {\n"pg": "^8"}}', ("pg", "^8", 3)),
        ("composer.json", '{"require": {"php": "^8",\n"a/b": "^1"}}', ("a/b", "^1", 2)),
        ("pyproject.toml", '[project]\ndependencies = [\n"psycopg[c]>=3"]', ("psycopg", ">=3", 3)),
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3"\nrich = "13"', ("rich", "13", 3)),
        ("Pipfile", '[packages]\nrich = "*"', ("rich", "*", 2)),
        ("requirements-dev.txt", "-r a.txt\r\ngit+https://a/b\r\nruff==0.5 # lint", ("ruff", "==0.5", 3)),
        ("requirements/base.txt", "django==5.0", ("django", "==5.0", 1)),
        (".pre-commit-config.yaml", "- name: Lint\n  id: 'ruff'", ("ruff", "", 2)),
        ("pom.xml", "<dependency><groupId>a</groupId><artifactId>junit</artifactId>", ("junit", "", 1)),
        ("Cargo.toml", '\n[dependencies.sqlx]\nversion = "0.8"', ("sqlx", "0.8", 2)),
        ("go.mod", "require (\n\ta.io/b v1.2.0\n\ta.io/c v1.0.0 // indirect\n)", ("a.io/b", "v1.2.0", 2)),
        ("Gemfile", "gem 'pg', '~> 1.5'", ("pg", "~> 1.5", 1)),
        ("build.gradle.kts", '  implementation("a.b:c:1.2")', ("a.b:c", "1.2", 1)),
        ("pom.xml", "<artifactId>junit</artifactId>", ("junit", "", 1)),
        ("App.csproj", '<PackageReference Include="Npgsql" Version="8.0" />', ("Npgsql", "8.0", 1)),
        ("mix.exs", '{:ecto, "~> 3.0"},', ("ecto", "~> 3.0", 1)),
        ("pubspec.yaml", "version: 1.0.0\ndependencies:\n  http: ^1.2.0", ("http", "^1.2.0", 3)),
        ("Package.swift", '.package(url: "https://a.io/b/nio.git", from: "2")', ("nio", "", 1)),
    ],
)
def test_dependencies_come_with_version_and_line(path, text, declared):
    [found] = read_manifest(path, text).dependencies
    assert (found.name, found.version, found.line) == declared


KEYS = st.sampled_from(["name", "scripts", "dependencies", "engines", "packageManager", "tasks", "includes"])
VALUES = st.recursive(st.none() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(VALUES, st.sampled_from(["package.json", "deno.json", "Taskfile.yml", "Cargo.toml", "Makefile"]))
def test_a_manifest_of_any_shape_is_read_or_passed_over(value, path):
    read_manifest(path, json.dumps(value))


def test_files_are_those_that_exist_and_are_not_ignored(project):
    project.commit("a.py", "b.py", "web/pnpm-lock.yaml", {".gitignore": "*.log"})
    project.write("new.py", "run.log")
    (project.root / "b.py").unlink()
    inventory = project.inventory()
    assert inventory.files == [".gitignore", "a.py", "new.py", "web/pnpm-lock.yaml"]
    assert inventory.lock_files == [("web/pnpm-lock.yaml", "pnpm")]


def test_a_repository_with_no_commit(project):
    project.write("src/app.py", {"package.json": "{}"})
    assert project.reported("`src/app.py`, `src/db.py`, `npm run x1`, `someName`") == [
        "npm run x1",
        "src/db.py",
    ]


def test_a_shallow_clone_warns_without_the_evidence(project):
    project.commit("src/a.py")
    project.move("src/a.py", "src/b.py")
    clone = project.clone("--depth=1")
    assert clone.inventory().shallow
    assert [(each.severity, each.proven) for each in clone.findings("`src/a.py`")] == [("warning", False)]


def test_a_partial_clone_is_read_without_fetching(project):
    project.commit("src/a.py", "src/keep.py")
    project.git("rm", "src/a.py")
    project.commit("src/b.py")
    project.git("config", "uploadpack.allowFilter", "true")
    clone = project.clone("--filter=blob:none")
    before = clone.git("count-objects", "-v")
    assert [each.severity for each in clone.findings("`src/a.py`, `lostThing`")] == ["info", "error"]
    assert clone.git("count-objects", "-v") == before


@pytest.mark.skipif(sys.platform == "win32", reason="symlinks need privileges there")
def test_symlinks_are_not_followed(project, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "package.json").write_text('{"scripts": {"a": "b"}}')
    project.commit("web/package.json", "src/app.py", {".gitignore": "src/out/"})
    shutil.rmtree(project.root / "web")
    (project.root / "web").symlink_to(outside)
    (project.root / "package.json").symlink_to(outside / "package.json")
    assert project.inventory().manifests == []
    assert project.findings("`web/any.js` and `src/out/app.js`") == []


def test_paths_in_a_submodule_are_not_judged(project):
    commit = project.commit("src/app.py")
    (project.root / "src/vendor").mkdir()
    project.git(
        "update-index", "--add", "--cacheinfo", f"160000,{project.git('rev-parse', commit)},src/vendor"
    )
    assert project.findings("`src/vendor/lib.c`") == []


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r")]
)
def test_a_manifest_is_read_as_it_was_saved(project, encoding, line_end):
    lines = ["click>=8", "# café", "ruff==0.5"]
    (project.root / "requirements.txt").write_bytes(line_end.join(lines).encode(encoding))
    found = project.inventory().dependencies
    assert [(each.name, each.line) for each in found] == [("click", 1), ("ruff", 3)]


def test_a_makefile_may_export_its_targets_and_include_several_files():
    manifest = read_manifest("Makefile", "export APPS = api\ninclude a.mk b.mk # more\n$(APPS):\n\tx\n")
    assert (manifest.scripts, manifest.includes) == (("api",), ("a.mk", "b.mk"))


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("pyproject.toml", "a." * 400_000 + "a = 1", "a key has over 100 parts"),
        ("Cargo.toml", "a = " + "[" * 10_000, "nest"),
        ("package.json", "[" * 100_000, "it is nested too deeply"),
        ("Taskfile.yml", "tasks:\n\ta: b", "line 2"),
    ],
    ids=["key", "toml", "json", "yaml"],
)
def test_a_manifest_that_cannot_be_read_says_why(path, text, problem):
    assert problem in read_manifest(path, text).problem
