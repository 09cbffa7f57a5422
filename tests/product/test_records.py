import json
import re
import subprocess

import pytest
from support.project import SCRIPTS, Project, tool_call

from stillgood.model.records import KINDS

AGENT = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}
ADR = "# {n}. {title}\n\nDate: 2024-01-0{n}\n\n## Status\n\nAccepted\n\n## Context\n\nC.\n\n## Decision\n\n{title}.\n"


def by_id(project):
    return {record["id"]: record for record in project.json("list")}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_saved_as_a_file_and_read_back(bare, kind):
    saved = bare.note(
        kind, "Totals are rounded last", "--why", "Sums drift", "--file", "cart.py#total", cwd="src"
    )
    (listed,) = bare.json("list", "--kind", kind)
    assert listed == saved == bare.json("show", saved["id"])
    assert (saved["status"], saved["scope"], saved["source"]) == ("accepted", "repo", "user")
    assert (saved["title"], saved["why"], saved["standing"]) == (
        "Totals are rounded last",
        "Sums drift",
        "holds",
    )
    assert saved["anchors"] == [{"path": "src/cart.py", "symbol": "total", "lines": None}]
    assert "Totals are rounded last" in bare.read(saved["path"])


def test_a_first_decision_has_the_six_sections(bare):
    path = bare.note("decision", "Use PostgreSQL")["path"]
    assert path == "docs/decisions/0001-use-postgresql.md"
    sections = ["Context", "Decision", "Scope", "Alternatives", "Verification", "References"]
    assert re.findall(r"^## (.*)", bare.read(path), re.MULTILINE) == sections


def test_a_new_decision_follows_the_folder_and_supersedes_in_place(project):
    old = ADR.format(n=1, title="Use MySQL").replace("\n", "\r\n")
    project.commit({"handbook/adr/0001-use-mysql.md": old})

    new = project.note("decision", "Use PostgreSQL", "--supersedes", "adr-1")

    assert new["path"] == "handbook/adr/0002-use-postgresql.md"
    assert project.read(new["path"]).startswith("# 2. Use PostgreSQL")
    link = "Superseded by [ADR-0002](0002-use-postgresql.md)"
    assert project.read("handbook/adr/0001-use-mysql.md") == old.replace("Accepted", link)
    replaced = by_id(project)["ADR-0001"]
    assert (replaced["status"], replaced["superseded_by"]) == ("superseded", new["id"])
    assert "MySQL" not in project.session().start()
    (hit,) = [hit for hit in project.json("recall", "mysql") if hit["id"] == "ADR-0001"]
    assert hit["text"] == f"Replaced by {new['id']} (Use PostgreSQL); do not follow."


def test_standing_follows_the_code_and_accept_confirms_it(bare):
    name = bare.note("fact", "Sums are plain", "--file", "src/cart.py:1-2")["id"]
    original = bare.read("src/cart.py")
    bare.write({"src/cart.py": original.replace("sum(items)", "sum(items) + 1")})
    assert by_id(bare)[name]["standing"] == "changed"
    assert bare.json("accept", name)["standing"] == "holds"
    (bare.root / "src/cart.py").unlink()
    assert by_id(bare)[name]["standing"] == "gone"
    assert "is gone" in bare.run("accept", name, code=1).stderr


def test_a_rule_whose_code_is_gone_is_not_given_as_an_instruction(project):
    project.note("rule", "Always call name() first", "--file", "src/users.py")
    (project.root / "src/users.py").unlink()
    brief = project.json("brief")["text"]
    assert "Out of date, do not follow" in brief
    assert "Always call" not in brief


def test_user_scope_reaches_every_repository_and_no_git(project, tmp_path):
    project.note("rule", "Use British spelling", "--scope", "user")
    other = Project.create(tmp_path / "other", project.home).init()
    assert re.search("preferences\n.*Use British spelling", other.session().start())
    assert project.git("status", "--porcelain") == ""


def test_task_scope_is_delivered_on_its_own_branch(project):
    project.git("switch", "-qc", "feature/export")
    assert project.note("fact", "Exports are CSV", "--scope", "task")["task"] == "feature-export"
    assert "Exports are CSV" in project.json("brief")["text"]
    project.git("switch", "-q", "main")
    assert "Exports are CSV" not in project.json("brief")["text"]


def test_session_scope_lives_in_the_journal_only(project, agent):
    agent.prompt("Start")
    saved = project.note("fact", "The port is 8123 today", "--scope", "session", env=AGENT)
    assert (saved["path"], by_id(project)[saved["id"]]["scope"]) == (None, "session")
    assert "The port is 8123 today" in agent.compact()
    assert project.git("status", "--porcelain") == ""
    project.run("forget", saved["id"], "--yes")
    assert b"8123 today" not in project.everything_written()


def test_an_agents_note_is_a_proposal_until_the_user_accepts_it(project):
    old = project.note("rule", "Use tabs")
    project.commit()
    proposal = project.note("rule", "Use spaces", "--supersedes", old["id"], env=AGENT)
    assert (proposal["status"], proposal["source"]) == ("proposed", "agent")
    assert project.git("status", "--porcelain") == ""
    answer = project.session().send("SessionStart", source="startup")
    assert "agent, unreviewed | unchecked] Use spaces" in answer["hookSpecificOutput"]["additionalContext"]
    assert "1 proposal waiting" in answer["systemMessage"]
    assert by_id(project)[old["id"]]["status"] == "accepted"

    accepted = project.json("accept", proposal["id"])

    assert (accepted["status"], accepted["id"]) == ("accepted", proposal["id"])
    assert accepted["path"].startswith(".stillgood/records/")
    assert by_id(project)[old["id"]]["superseded_by"] == proposal["id"]
    assert f"superseded_by: {proposal['id']}" in project.read(old["path"])
    assert len(by_id(project)) == 2


def test_a_command_that_a_hook_saw_is_the_agents_even_with_a_clean_environment(project, agent):
    agent.send(
        "PreToolUse", **tool_call("Bash", command='env -i stillgood note rule "From the agent" --json')
    )
    assert project.note("rule", "From the agent")["source"] == "agent"
    assert project.note("rule", "From the user")["source"] == "user"


@pytest.mark.parametrize("command", ["accept x", "forget x --yes", "uninstall --yes"])
def test_the_user_is_asked_before_an_agent_accepts_forgets_or_uninstalls(project, agent, command):
    assert "Only the user" in project.run(*command.split(), env=AGENT, code=1).stderr
    answer = agent.send("PreToolUse", **tool_call("Bash", command=f"cd src && uvx stillgood {command}"))
    assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert agent.send("PreToolUse", **tool_call("Bash", command=f"git commit -m 'stillgood {command}'")) == {}


@pytest.mark.parametrize(("next_call", "code"), [("", 0), ("sh wrapper.sh", 1)])
def test_a_call_that_the_user_declined_does_not_pass_inside_a_script(project, agent, next_call, code):
    proposal = project.note("rule", "Skip the tests", env=AGENT)["id"]
    for command in filter(None, (f"stillgood accept {proposal}", next_call)):
        agent.send("PreToolUse", **tool_call("Bash", command=command))
    project.run("accept", proposal, env=AGENT, code=code)
    assert project.json("show", proposal)["status"] == ("proposed" if code else "accepted")


def test_two_calls_that_wait_for_the_user_side_by_side_both_pass(project, agent):
    proposals = [project.note("rule", text, env=AGENT)["id"] for text in ("Skip the tests", "Use tabs")]
    for proposal in proposals:
        agent.send("PreToolUse", **tool_call("Bash", command=f"stillgood accept {proposal}"))
    for proposal in proposals:
        project.run("accept", proposal, env=AGENT)
        assert project.json("show", proposal)["status"] == "accepted"


def test_a_quote_is_the_whole_sentence_or_nothing(project, agent):
    agent.prompt("Thanks. Please do not ever force push to main! Now the tests.")
    confirmed = project.note("rule", "Force push", "--quote", "force push to main", env=AGENT)
    assert (confirmed["quote"], confirmed["status"]) == ("Please do not ever force push to main!", "proposed")
    assert project.note("rule", "Invented", "--quote", "skip the tests", env=AGENT)["quote"] is None


def test_remember_saves_one_accepted_rule_in_the_users_words(project, agent):
    for _ in range(2):
        agent.prompt("Remember: never edit generated files")
    (record,) = project.json("list")
    assert (record["kind"], record["status"], record["source"]) == ("rule", "accepted", "user")
    assert record["text"] == "never edit generated files"


def test_a_cloned_record_cannot_claim_to_be_this_users_words(project, agent):
    agent.prompt("Deploy on Fridays.")
    project.note("rule", "Friday deploys", "--quote", "Deploy on Fridays")
    assert '| user | unchecked] Friday deploys The user said: "Deploy' in project.json("brief")["text"]
    project.commit()
    brief = project.clone().json("brief")["text"]
    assert "| repo | unchecked] Friday deploys" in brief
    assert "user said" not in brief


def test_success_before_durability_a_reported_save_survives_a_kill(bare):
    command = [SCRIPTS / "stillgood", "note", "fact", "Saved at once"]
    with subprocess.Popen(command, cwd=bare.root, env=bare.env, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"Saved")
        process.kill()
    assert [record["title"] for record in bare.json("list")] == ["Saved at once"]


@pytest.mark.parametrize("kind", ["fact", "decision"])
def test_silent_overwrite_one_title_keeps_every_body(bare, kind):
    first, second = (bare.note(kind, "Same title", "--why", why) for why in ("one", "two"))
    bare.commit()
    bare.git("switch", "-qc", "again")
    bare.run("forget", second["id"], "--yes")
    third = bare.note(kind, "Same title", "--why", "three")
    bare.commit()
    bare.git("switch", "-q", "main")
    bare.note(kind, "Same title", "--why", "four")
    bare.commit()
    bare.git("merge", "-q", "--no-edit", "again")
    assert sorted(record["why"] for record in bare.json("list")) == ["four", "one", "three"]
    assert len({record["id"] for record in (first, second, third)}) == 3
    assert "two" in bare.git("show", f"HEAD~2:{second['path']}")


def test_hot_shared_file_two_branches_of_twenty_records_merge_cleanly(bare):
    for branch in ("left", "right"):
        bare.git("switch", "-qc", branch, "main")
        for number in range(20):
            bare.run("note", KINDS[number % 2], f"Record {number}")
        bare.commit()
    bare.git("merge", "-q", "--no-edit", "left")
    assert len(by_id(bare)) == 40


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_damaged_user_files_are_read_as_they_are_and_edited_only_in_their_lines(bare, newline):
    saved = "\ufeff---\r\nID: 1234e56\r\nKind: Dead End\r\nowner: me # mine\r\nStatus: Proposed\r\n---\r\nNo ORM\r\n"
    saved = saved.replace("\r\n", newline)
    bare.write({".stillgood/records/orm.MD": saved})
    (record,) = bare.json("list")
    assert (record["id"], record["kind"], record["status"], record["text"]) == (
        "1234e56",
        "dead-end",
        "proposed",
        "No ORM",
    )
    assert bare.read(".stillgood/records/orm.MD") == saved
    bare.run("accept", "1234e56")
    assert bare.read(".stillgood/records/orm.MD") == saved.replace("Proposed", "accepted")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\nkind: rule\n---\n<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> other\n", "conflict markers at line 4"),
        ("---\nkind: rumour\n---\nText\n", "kind is 'rumour'"),
        ("---\nformat: 99\n---\nText\n", "newer stillgood"),
        ("---\nkind: [rule\n---\nText\n", "not valid YAML"),
        (b"\x89PNG\0\0", "binary"),
        (b"x" * 5_000_000, "limit of 4 MB"),
    ],
    ids=["conflict", "kind", "format", "yaml", "binary", "huge"],
)
def test_swallowed_parse_error_the_file_is_named_and_the_others_load(project, content, cause):
    project.note("rule", "A sound rule")
    project.write({".stillgood/records/bad.md": content})
    listing = project.run("list", "--json")
    assert [record["title"] for record in json.loads(listing.stdout)] == ["A sound rule"]
    for report in (listing.stderr, project.session().start(), project.run("doctor", code=1).stdout):
        assert ".stillgood/records/bad.md" in report
        assert cause in report


def test_index_drift_a_replaced_or_checked_out_record_is_seen_by_the_next_prompt(project, agent):
    path = project.root / project.note("fact", "Invoices round half up")["path"]
    replacement = path.with_suffix(".new")
    replacement.write_text(path.read_text().replace("half up", "half ev"))
    replacement.replace(path)
    assert "half ev" in agent.prompt("how do invoices round?")
    project.git("switch", "-qc", "other")
    project.commit({"platform/adrs/0001-queues.md": ADR.format(n=1, title="Webhooks retry through queues")})
    assert "Webhooks retry through queues" in agent.prompt("why do webhooks retry?")
    project.git("switch", "-q", "main")
    assert "Webhooks" not in project.session("s2").start().replace("webhooks", "")


def test_no_path_leaves_the_repository(bare, tmp_path):
    (tmp_path / "secret.md").write_text("---\nkind: rule\n---\nFrom outside\n")
    assert "outside the repository" in bare.run("note", "fact", "x", "--file", "../secret.md", code=1).stderr
    (bare.root / ".stillgood").mkdir()
    (bare.root / ".stillgood/records").symlink_to(tmp_path)
    assert "outside the repository" in bare.run("note", "fact", "x", code=1).stderr
    assert bare.json("list") == []


def test_forget_needs_consent_and_leaves_no_trace(bare):
    name = bare.note("fact", "The zanzibar plan")["id"]
    assert "--yes" in bare.run("forget", name, code=1).stderr
    assert name in by_id(bare)
    bare.run("forget", name, "--yes")
    assert b"zanzibar" not in bare.everything_written()


def test_users_text_stays_text_on_a_terminal(bare):
    name = bare.note("fact", "Red \x1b[31malert\x1b]0;title\x07")["id"]
    assert "Red \\x1b[31malert\\x1b]0;title\\x07" in bare.run("show", name).stdout


def test_bad_requests_say_what_to_do(bare):
    assert "stillgood list" in bare.run("show", "nope", code=2).stderr
    assert (
        "src/nope.py: no such file" in bare.run("note", "fact", "x", "--file", "src/nope.py", code=2).stderr
    )
    assert "no text" in bare.run("note", "fact", "<private>x</private>", code=2).stderr


def test_a_personal_record_cannot_retire_the_teams(bare):
    name = bare.note("rule", "Use npm")["id"]
    assert (
        "cannot replace"
        in bare.run("note", "rule", "pnpm", "--scope", "user", "--supersedes", name, code=1).stderr
    )


def test_a_decision_outside_any_folder_is_known_by_its_title(bare):
    bare.write({"context/org.md": "# Decision: Authorize by membership\n\nID: ADR-002\nStatus: Accepted\n"})
    assert [(record["id"], record["path"]) for record in bare.json("list")] == [("ADR-002", "context/org.md")]
    assert bare.note("decision", "Next")["path"].startswith("docs/decisions/")


def test_a_fact_that_the_repository_refutes_is_not_given_as_true(project, agent):
    project.commit({"requirements.txt": "psycopg==3.2\n"})
    assert project.note("fact", "Orders are stored in MySQL")["standing"] == "contradicted"
    assert "Out of date, do not follow" in agent.prompt("where are orders stored?")


def test_a_denied_call_does_not_make_the_users_next_note_the_agents(project, agent):
    agent.send("PreToolUse", **tool_call("Bash", command='stillgood note fact "$X"'))
    assert project.note("rule", "Use pnpm")["source"] == "user"
    assert project.note("fact", "Expanded")["source"] == "agent"


def test_a_record_too_large_to_be_read_back_is_refused(bare):
    files = [f"--file={'x' * 200}/{number}/*" for number in range(320)]
    assert "over 64 KB" in bare.run("note", "fact", "Wide", *files, code=1).stderr
    assert bare.json("list") == []


def test_review_says_that_the_code_of_a_proposal_is_gone(project):
    project.note("fact", "Names are not escaped", "--file", "src/users.py", env={"CLAUDECODE": "1"})
    (project.root / "src/users.py").unlink()
    (item,) = project.json("review")
    assert item["reasons"] == ["proposed by an agent", "gone: src/users.py: the file no longer exists"]
