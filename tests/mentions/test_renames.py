import pytest


@pytest.mark.parametrize(
    ("text", "place", "suggestion"),
    [
        ("`web/src/a.ts`", {}, "web/src/b.ts"),
        ("`./web/src/a.ts#L3`", {}, "./web/src/b.ts"),
        ("`web\\src\\a.ts`", {}, "web\\src\\b.ts"),
        ("`a.ts`", {}, "b.ts"),
        ("`src/a.ts`", {"path": "web/CLAUDE.md", "folder": "web"}, "src/b.ts"),
        ("[it](../web/src/a.ts)", {"path": "docs/notes.md"}, "../web/src/b.ts"),
        ("```\nweb/\n└── src/\n    └── a.ts\n```", {}, "b.ts"),
    ],
)
def test_the_new_name_is_written_the_way_the_old_one_was(project, text, place, suggestion):
    project.commit("web/src/a.ts", "docs/notes.md")
    commit = project.move("web/src/a.ts", "web/src/b.ts")
    [finding] = project.findings(text, **place)
    assert (finding.suggestion, finding.proven) == (suggestion, True)
    assert finding.message == f"web/src/a.ts was renamed to web/src/b.ts in {commit}"


def test_renames_are_followed_to_the_end(project):
    project.commit("src/a.py")
    project.move("src/a.py", "src/b.py")
    project.move("src/b.py", "lib/c.py")
    assert project.findings("`src/a.py`")[0].suggestion == "lib/c.py"
    project.commit("README.md")
    project.remove("lib/c.py")
    assert not project.findings("`src/a.py`")[0].proven


def test_a_folder_is_renamed_only_if_its_files_stayed_together(project):
    project.commit("src/ui/a.ts", "src/ui/b.ts", "src/db/c.ts", "src/db/d.ts")
    project.git("mv", "src/db/c.ts", "c.ts")
    project.git("mv", "src/db/d.ts", "src/d.ts")
    project.move("src/ui", "src/views")
    assert [each.suggestion for each in project.findings("`src/db/`, `src/ui/`")] == ["", "src/views/"]


def test_a_move_out_of_a_diagrams_branch_has_no_replacement(project):
    project.commit("src/a.py", "src/b.py")
    project.move("src/a.py", "lib/a.py")
    [finding] = project.findings("```\nsrc/\n├── a.py\n└── b.py\n```")
    assert (finding.severity, finding.proven) == ("error", False)


def test_two_empty_files_are_no_rename(project):
    project.commit({"src/a.py": ""})
    project.move("src/a.py", "src/b.py")
    assert not project.findings("`src/a.py`")[0].proven


def test_an_account_of_the_rename_is_never_rewritten(project):
    project.commit("src/a.py")
    project.move("src/a.py", "src/b.py")
    [finding] = project.findings("We renamed `src/a.py`.")
    assert (finding.severity, finding.proven) == ("info", False)


def test_changes_count_before_they_are_committed(project):
    project.commit("src/a.py", "src/c.py")
    project.git("mv", "src/a.py", "src/b.py")
    (project.root / "src/c.py").unlink()
    assert [each.message for each in project.findings("`src/a.py`, `src/c.py`")] == [
        "src/a.py was renamed to src/b.py in the working tree",
        "src/c.py was removed in the working tree",
    ]


@pytest.mark.parametrize(
    ("target", "suggestion"),
    [("docs/caf%C3%A9.md", "docs/th%C3%A9.md"), ("docs/café.md?plain=1", "docs/thé.md")],
)
def test_a_link_may_be_written_as_a_url(project, target, suggestion):
    project.commit("docs/café.md")
    project.move("docs/café.md", "docs/thé.md")
    assert [each.suggestion for each in project.findings(f"See [the menu]({target}).")] == [suggestion]


def test_a_line_that_also_tells_of_the_old_name_is_not_rewritten(project):
    project.commit("src/a.py")
    project.move("src/a.py", "src/b.py")
    [finding] = project.findings("We moved it from `src/a.py` (removed); start at `src/a.py`.")
    assert (finding.severity, finding.suggestion, finding.proven) == ("error", "src/b.py", False)
