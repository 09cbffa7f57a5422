import codecs
import sys

import pytest
import yaml
from support.project import tool_call

from stillgood.app.promoting import promotion
from stillgood.app.promoting.plans import Request
from stillgood.app.records.editing import EditConflictError
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.text import lines_of
from stillgood.records.instructions.adding import with_item
from stillgood.records.instructions.imports import imports_in
from stillgood.records.outline import visible_lines

NOTES = "## Project notes\n\n- Prices are whole cents\n"


@pytest.fixture
def plan(bare, opened):
    return lambda record, to, **options: promotion.plan(
        opened(), record.id, Request(to, **options), str(bare.root)
    )


@pytest.fixture
def promote(plan, opened):
    def promote_one(record, to, **options):
        planned = plan(record, to, **options)
        promotion.carry_out(opened(), planned)
        return [change.path for change in planned.outcome.changes]

    return promote_one


def test_nothing_changes_without_consent(bare, propose):
    name = propose("fact", "Prices are whole cents")
    asked = ("promote", name, "--to", "instructions")
    assert "+- Prices are whole cents" in bare.run(*asked, "--dry-run", "--yes").stdout
    refused = bare.run(*asked, code=1)
    assert ("+++ b/.stillgood/records/" in refused.stdout, "--yes" in refused.stderr) == (True, True)
    assert "Only the user" in bare.run(*asked, "--yes", env={"CLAUDECODE": "1"}, code=1).stderr
    assert bare.json(*asked, "--dry-run", env={"CLAUDECODE": "1"})["dry_run"] is True
    assert bare.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("arguments", "asks"),
    [
        ("review", False),
        ("review rule-1 --json", False),
        ("promote rule-1 --to guard", False),
        ("promote rule-1 --to guard --yes --dry-run", False),
        ("review rule-1 Accept", True),
        ("review rule-1 $ACTION", True),
        ("promote rule-1 --to guard -y", True),
    ],
)
def test_the_client_asks_before_an_agent_settles_or_promotes(agent, arguments, asks):
    answer = agent.send("PreToolUse", **tool_call("Bash", command=f"stillgood {arguments}"))
    assert answer.get("hookSpecificOutput", {}).get("permissionDecision") == ("ask" if asks else None)


def test_a_promoted_rule_is_told_once_and_never_lost(project, propose):
    project.commit({"CLAUDE.md": codecs.BOM_UTF8 + b"# Shop\r\n\r\nBe brief."})
    name = propose("rule", "Prices are whole cents", "--why", "Floats drift")
    project.run("promote", name, "--to", "instructions", "--yes", cwd="src")
    added = "# Shop\r\n\r\nBe brief.\r\n\r\n## Project notes\r\n\r\n- Prices are whole cents. Why: Floats drift\r\n"
    assert (project.root / "CLAUDE.md").read_bytes() == codecs.BOM_UTF8 + added.encode()
    session = project.session()
    assert "whole cents" not in session.start() + session.prompt("Are prices in cents?")
    assert name in [hit["id"] for hit in project.json("recall", "prices cents")]
    assert project.json("review") == []
    assert "there already" in project.run("promote", name, "--to", "instructions").stdout
    project.git("checkout", "CLAUDE.md")
    assert "whole cents" in project.session("s2").start()
    assert "no longer says this" in project.json("review")[0]["reasons"][0]
    project.run("review", name, "accept")
    assert project.json("review") == []


@pytest.mark.parametrize(
    ("present", "chosen"),
    [
        ({}, ["CLAUDE.md"]),
        ({"AGENTS.md": "Be brief.\n"}, ["AGENTS.md"]),
        ({".claude/CLAUDE.md": "Be brief.\n", "src/CLAUDE.md": "Here\n"}, [".claude/CLAUDE.md"]),
        ({"CLAUDE.md": "@AGENTS.md\n\nUse plan mode.\n", "AGENTS.md": "Be brief.\n"}, ["AGENTS.md"]),
        ({"CLAUDE.md": "Be brief.\n", "AGENTS.md": "# Agents\n\nSee CLAUDE.md.\n"}, ["CLAUDE.md"]),
        ({"CLAUDE.md": "Read AGENTS.md\n", "AGENTS.md": "Be brief.\n"}, ["AGENTS.md"]),
        ({"CLAUDE.md": "Be brief.\n", "AGENTS.md": "Be kind.\n"}, ["AGENTS.md", "CLAUDE.md"]),
        ({"CLAUDE.local.md": "Mine\n"}, ["CLAUDE.md"]),
    ],
)
def test_the_instruction_file_is_the_one_in_use(bare, save, promote, present, chosen):
    bare.write(present)
    assert promote(save("fact", "Prices are whole cents"), "instructions") == chosen
    assert all(bare.read(path).endswith(NOTES) for path in chosen)


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_is_followed_only_within_the_repository(bare, save, promote):
    bare.write({"AGENTS.md": "Be brief.\n"})
    (bare.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (bare.root / ".claude").symlink_to(bare.home)
    record = save("fact", "Prices are whole cents")
    assert promote(record, "instructions") == ["AGENTS.md"]
    with pytest.raises(RefusedError, match="outside the repository"):
        promote(record, "skill")
    with pytest.raises(RefusedError, match="outside the working tree"):
        promote(record, "context", into="../notes.md")


def test_an_item_joins_our_section_and_is_only_text():
    text = with_item(NOTES + "\n## Other\n\nKept\n", "Ask @lead/team <!-- not `@this`\n```\nopen")
    assert text.endswith("\n\n## Other\n\nKept\n")
    assert (list(imports_in("CLAUDE.md", text)), visible_lines(lines_of(text))[-1]) == ([], "Kept")
    with pytest.raises(ValueError, match="code block"):
        with_item("```\nopen\n", "Text")


def test_a_file_that_changed_since_the_preview_is_left_alone(bare, save, plan, opened):
    bare.write({"CLAUDE.md": "Be brief.\n"})
    planned = plan(save("fact", "Prices are whole cents"), "instructions")
    bare.write({"CLAUDE.md": "Be kind.\n"})
    with pytest.raises(EditConflictError):
        promotion.carry_out(opened(), planned)
    assert bare.read("CLAUDE.md") == "Be kind.\n"


RELEASE = "Release the shop: tag it, then ship\n\n1. Run `make test`\n2. Run `make publish`"


def test_a_procedure_becomes_a_skill_beside_one_of_its_name(bare, save, promote):
    bare.write({".claude/skills/release-shop/SKILL.md": "Theirs\n"})
    [path] = promote(save("procedure", RELEASE), "skill", when='asked to "ship": now')
    _, front, body = bare.read(path).split("---\n")
    assert path == ".claude/skills/release-shop-2/SKILL.md"
    assert yaml.safe_load(front) == {
        "name": "release-shop-2",
        "description": 'Release the shop: tag it, then ship. Use when asked to "ship": now.',
    }
    assert RELEASE in body
    assert bare.read(".claude/skills/release-shop/SKILL.md") == "Theirs\n"


@pytest.mark.parametrize("into", ["skills/Ship It/SKILL.md", "skills/ship.md", "SKILL.md", "a--b/SKILL.md"])
def test_a_skill_that_no_client_would_load_is_refused(save, plan, into):
    with pytest.raises(RefusedError, match="a skill is NAME/SKILL"):
        plan(save("procedure", RELEASE), "skill", into=into)


def test_words_that_a_legacy_file_cannot_hold_are_refused(bare, save, plan):
    (bare.root / "CLAUDE.md").write_bytes("The café\n".encode("cp1252"))
    assert plan(save("fact", "The café counts cents"), "instructions").changes
    assert plan(save("fact", "Zürich pays in €"), "instructions").changes
    with pytest.raises(RefusedError, match="not UTF-8, and has no '→'"):
        plan(save("fact", "Euros → cents"), "instructions")


def test_a_folder_is_no_file_to_write_into(save, plan):
    with pytest.raises(RefusedError, match="src is a folder"):
        plan(save("fact", "Prices are whole cents"), "instructions", into="src")


def test_a_comment_left_by_a_killed_run_is_pinned_with_its_code(bare, save, plan, promote, opened):
    record = save("deliberate", "Totals are rounded twice", files=["src/cart.py"])
    planned = plan(record, "comment")
    bare.write({change.path: change.after for change in planned.outcome.changes})
    assert promote(record, "comment") == []
    assert opened().catalog.get(record.id).anchors == planned.outcome.record.anchors


def test_a_skill_runs_no_command_by_being_loaded(save, plan):
    with pytest.raises(RefusedError, match="runs as a command"):
        plan(save("procedure", "Release: first !`make tag`, then ship"), "skill")
    assert plan(save("procedure", "Release: call `ship!` at last"), "skill").changes


def test_a_test_keeps_the_symbol_that_is_meant_and_its_own_line_ends(bare, save, plan, promote):
    source = "class Job:\n    def run(self):\n        return 1\n\n\ndef run():\n    return 2\n"
    bare.commit({"jobs.py": source})
    record = save("deliberate", "It returns two", files=["jobs.py#run"])
    [path] = promote(record, "test", into="test_jobs.py")
    assert ("return 2" in bare.read(path), "return 1" in bare.read(path)) == (True, False)
    (bare.root / path).write_bytes(bare.read(path).replace("\n", "\r\n").encode())
    assert plan(record, "test", into=path).changes == []


def test_a_test_that_could_not_read_its_code_is_refused(bare, save, plan):
    (bare.root / "menu.py").write_bytes('def name():\n    return "café"\n'.encode("cp1252"))
    with pytest.raises(RefusedError, match="not UTF-8"):
        plan(save("deliberate", "It has an accent", files=["menu.py#name"]), "test", into="test_menu.py")


def test_an_example_becomes_a_context_file_with_one_line(bare, save, promote):
    example = "A typical handler\n\n```py\n@route\ndef get(): ...\n```"
    record = save("fact", example, files=["src/cart.py"])
    assert promote(record, "context") == ["docs/context/typical-handler.md", "CLAUDE.md"]
    assert bare.read("docs/context/typical-handler.md").startswith(example)
    assert bare.read("CLAUDE.md").endswith(
        "\n- Read `docs/context/typical-handler.md` before changing `src/cart.py`.\n"
    )
    assert promote(record, "context") == []
    bare.run("check")


def test_what_cannot_be_promoted_says_why(save, plan):
    vague = save("rule", "Keep functions short")
    with pytest.raises(RefusedError, match=r"--protect --file PATH, --forbid REGEX .* --forbid-command"):
        plan(vague, "guard")
    with pytest.raises(RefusedError, match="--to guard"):
        plan(vague, "test")
    with pytest.raises(RefusedError, match="--file PATH"):
        plan(vague, "comment")
    with pytest.raises(StillgoodError, match="--forbid does not go with --to skill"):
        plan(vague, "skill", forbid="x")
    with pytest.raises(RefusedError, match="--to context"):
        plan(save("fact", "Long " * 1000), "instructions")


def test_a_decision_and_a_second_command_get_guards_of_their_own(project, agent, save, promote, plan):
    decision = save("decision", "Authorize by membership", by_agent=True)
    promote(decision, "guard", forbid=r"user\.role", files=["src"])
    rule = save("rule", "Never use npm or yarn")
    promote(rule, "guard")
    assert decision.id in agent.denial("Write", file_path=str(project.root / "src/a.py"), content="user.role")
    assert all(agent.denial("Bash", command=command) for command in ("npm ci", "yarn add x"))
    brief = agent.start()
    assert (brief.count("npm or yarn"), brief.count("by membership")) == (1, 1)
    assert (plan(rule, "guard").changes, project.json("review")) == ([], [])


GENERATOR = (
    "import pathlib\npathlib.Path('api/client.py').write_text('# Generated. DO NOT EDIT.\\nv = 2\\n')\n"
)
WORDINGS = [
    ("Never edit generated files by hand.", "Please don't modify the generated files manually, run the generator.", "Stop hand-editing generated code!"),
    ("Add a login page. And don't touch generated code by hand.", "Generated files must not be edited manually.", "you changed api/client.py again - it's generated, never edit it directly"),
    ("Do not hand-edit anything under gen/, it is generated.", "The files in gen/ are auto-generated, so never change them manually.", "Never edit generated files like api/client.py by hand."),
]  # fmt: skip


@pytest.mark.parametrize("wordings", WORDINGS)
def test_said_three_times_and_promoted_it_stops_the_edit_in_a_fourth_session(project, wordings):
    generated = {"api/client.py": "# Generated. DO NOT EDIT.\nv = 1\n", "gen/types.py": "t = 1\n"}
    project.commit({**generated, "api/views.py": "", "generate.py": GENERATOR})
    for number, words in enumerate(wordings):
        session = project.session(f"s{number}")
        session.prompt(words)
        session.send("SessionEnd", reason="other")
    [item] = project.json("review")
    assert (len(item["sources"]), [each["id"] for each in project.json("repeats")["said"]]) == (
        3,
        [item["id"]],
    )
    project.run("promote", item["id"], "--to", "guard", "--yes")

    fourth = project.session("s4")
    for path in generated:
        assert item["id"] in fourth.denial(
            "Edit", file_path=str(project.root / path), old_string="1", new_string="9"
        )
    assert fourth.denial("Bash", command="sed -i s/1/9/ api/client.py")
    assert fourth.denial("Bash", command='echo "$X" >> gen/types.py')
    assert fourth.denial("Write", file_path=str(project.root / "api/views.py"), content="x") == ""
    assert fourth.denial("Bash", command="rm -r gen && mkdir gen && protoc api.proto > gen/types.py") == ""
    assert "broke a guard" not in fourth.really_run("python generate.py")
    assert "v = 2" in project.read("api/client.py")
    fourth.prompt(wordings[0])
    assert (project.json("review"), project.json("check")["findings"]) == ([], [])


def test_generated_files_that_git_ignores_are_guarded_and_not_missed_in_a_new_clone(bare, save, promote):
    bare.commit({".gitignore": "gen/\n*_pb2.py\n", "gen/a.py": "", "src/a_pb2.py": ""})
    record = save("rule", "Never edit generated files by hand")
    promote(record, "guard")
    assert [anchor["path"] for anchor in bare.json("show", record.id)["anchors"]] == ["*_pb2.py", "gen"]
    bare.commit()
    assert (bare.json("check")["findings"], bare.clone().json("check")["findings"]) == ([], [])


def test_the_same_words_in_the_middle_of_a_line_are_not_the_same_rule(bare, save, promote):
    bare.write({"CLAUDE.md": "- Never squash commits.\n- **Prices** are\n  whole cents.\n"})
    assert promote(save("rule", "Squash commits"), "instructions") == ["CLAUDE.md"]
    assert promote(save("fact", "Prices are whole cents"), "instructions") == []


def test_protect_seals_the_files_that_the_words_name(bare, save, plan):
    bare.write({"gen/a.py": ""})
    record = plan(save("rule", "Never edit generated files by hand"), "guard", protect=True).outcome.record
    assert ([anchor.path for anchor in record.anchors], record.generated, bool(record.seal)) == (
        ["gen"],
        False,
        True,
    )


def test_no_secret_is_copied(bare, save, plan):
    key = "ghp_" + "a1B2" * 9
    bare.write({"src/keys.py": f"KEY = '{key}'\n"})
    record = save("deliberate", "The key is a dummy", files=["src/keys.py#KEY"])
    for to, options in (("test", {}), ("skill", {"when": f"using {key}"})):
        with pytest.raises(RefusedError, match="secret"):
            plan(record, to, **options)


def test_the_same_words_on_other_code_get_a_comment_of_their_own(bare, save, promote):
    bare.write({"a.py": "a = 1\n" + "\n" * 40 + "b = 2\n"})
    for symbol in "ab":
        promote(save("deliberate", "Looks unused", files=[f"a.py#{symbol}"]), "comment")
    assert bare.read("a.py").count("# Deliberate: Looks unused.") == 2


def test_a_command_that_repeats_lists_can_be_promoted(project):
    for name in ("s1", "s2"):
        project.session(name).shell("make lint")
    [ran] = project.json("repeats")["ran"]
    project.run("promote", ran["id"], "--to", "instructions", "--yes")
    assert "`make lint`" in project.read("CLAUDE.md")
    assert [record["status"] for record in project.json("list")] == ["accepted"]


def test_lines_are_taken_out_only_with_a_consent_of_their_own(bare):
    bare.commit({"CLAUDE.md": "- Never run `npm install`.\r\n- Be brief.\r\n"})
    asked = ("promote", bare.note("rule", "Don't use npm install")["id"], "--to", "guard")
    assert "--trim" in bare.run(*asked, "--yes").stdout
    bare.run(*asked, "--trim", code=1)
    bare.run(*asked, "--trim", "--dry-run")
    assert "npm" in bare.read("CLAUDE.md")
    assert bare.json(*asked, "--trim", "--yes")["trimmed"]
    assert bare.read("CLAUDE.md") == "- Be brief.\r\n"


GUARDED = [
    ("- Do not modify generated files manually.\n- Be brief.\n", "- Be brief.\n"),
    ("# A\n\n## Generated\n\n**Never** edit `gen/` by\nhand!\n\n## Style\n\nBe brief.\n", "# A\n\n## Style\n\nBe brief.\n"),
    ("One.\n\nNever touch gen/a.py.\n\nTwo.\n", "One.\n\nTwo.\n"),
    ("* Never edit generated files; run `make gen` instead.\n", "* Generated files: run `make gen`.\n"),
    ("- Never touch `gen/`. They are overwritten. Use type hints.\n", "- `gen/`: They are overwritten. Use type hints.\n"),
    ("- Never edit generated code - tell support. Make overwrites them.\n", "- Tell support.\n"),
    ("-\xa0Never edit\xa0generated files; run `make gen`.\n", "-\xa0Generated files: run `make gen`.\n"),
    ("- Never edit generated files, and keep commits small.\n", "- Keep commits small.\n"),
    ("- Make overwrites them.\n", None),
    ("1. Be brief, and never edit generated code by hand.\n", "1. Be brief.\n"),
    ("- Never edit `gen/` or `src/`.\n", None),
    ("- Never edit generated files by hand, except `gen/a.py`.\n", None),
    ("- Always edit generated files by hand.\n", None),
    ("- Never edit files.\n", None),
    ("- Generated files are in `gen/`.\n", None),
    ("- Never edit generated files by hand:\n  - run `make gen`\n", None),
    ("```\nNever edit generated files by hand\n```\n", None),
    ("<!-- stillgood:begin -->\n- Never edit generated files by hand\n<!-- stillgood:end -->\n", None),
]  # fmt: skip
SKILLED = [
    ("# A\n\n## Releasing the shop\n\n1. Run `make test`\n2. Run `make publish`\n\n## B\n\nb\n", "# A\n\n## B\n\nb\n"),
    ("To release:\n\n```sh\nmake test\nmake publish\n```\n\nBe brief.\n", "Be brief.\n"),
    ("- To release, run `make publish`. Tell Support.\n", "- Tell Support.\n"),
    ("## Release the shop\n\n1. Run `make test`\n2. Sign it\n3. Run `make publish`\n", None),
    ("## Testing\n\n- Run `make test`\n", None),
    ("To release:\n\n```sh\nmake test\nmake sign\n```\n", None),
    ("- Never run `make publish` to release.\n", None),
]  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "text", "to", "cases"),
    [
        ("rule", "Never edit generated files by hand", "guard", GUARDED),
        ("procedure", RELEASE, "skill", SKILLED),
    ],
)
def test_only_what_is_held_is_offered(bare, save, plan, kind, text, to, cases):
    bare.write(
        {"gen/a.py": "x = 1\n", **{f"part{n}/CLAUDE.md": before for n, (before, _) in enumerate(cases)}}
    )
    offered = {
        change.before: change.after for change in plan(save(kind, text, why="Make overwrites them"), to).trims
    }
    assert offered == {before: after for before, after in cases if after}
