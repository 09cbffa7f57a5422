"""What a HARD gate stops, and which approvals count."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.needs import need
from support.project import Project
from support.tasks import AGENT, FOLDER, LOG, PROVENANCE, STATE, change, refusal
from support.terminal import at_a_terminal

from stillgood.records.tasks.logs import entries_in, entry_line
from stillgood.tasks.signatures import signer_of


def approval_in(project):
    return next(entry for entry in reversed(entries_in(project.read(LOG))) if entry.kind == "approval")


def with_only(project, entry, log=LOG):
    project.write({log: entry_line(entry, is_markdown=True) + "\n"})


def flaw(project, *words):
    return project.json("task", "gate", *(words or ["export", "2"]), code=1)["flaw"]


def denials(agent, commands):
    with ThreadPoolExecutor(4) as pool:
        return dict(
            zip(commands, pool.map(lambda each: agent.denial("Bash", command=each), commands), strict=True)
        )


def codes(project):
    found = project.json("check", code=None)["findings"]
    return [(f["code"], f["path"].rpartition("/")[2]) for f in found if f["severity"] != "info"]


def test_a_hard_gate_refuses_without_an_approval_of_the_milestone_as_it_reads(at_the_gate):
    task = at_the_gate
    assert "stillgood task approve export 2" in refusal(task, "done", "2.1")
    assert "person at a terminal" in refusal(task, "approve", "2", stdin="y\n")
    assert "person at a terminal" in at_a_terminal(task, "task", "approve", "2", env=AGENT, code=1)
    assert "Nothing was recorded" in at_a_terminal(task, "task", "approve", typed="\n", code=1)
    assert "./deploy.sh prod" in at_a_terminal(task, "task", "approve")
    change(task, STATE, "Write the notes", "Write the notes and drop the tables")
    task.run("task", "verify")
    assert "the milestone has changed since" in refusal(task, "done", "2.1")
    at_a_terminal(task, "task", "approve", "export", "M2")
    assert task.json("task", "done", "2.1", env=AGENT)["finished"]
    task.commit()
    task.clone().run("task", "gate", "2")


def test_ticking_the_steps_does_not_pass_the_gate(at_the_gate):
    task = at_the_gate
    task.write(
        {STATE: task.read(STATE).replace("PENDING", "DONE") + "## Milestone 3: After\n### Step 3.1: Rest\n"}
    )
    task.run("task", "verify")
    task.write(
        {LOG: task.read(LOG) + "## [2026-03-01] GATE APPROVAL: Milestone 2\n- Approved by: the user\n"}
    )
    assert "Milestone 2 has a HARD gate" in refusal(task, "next")
    assert "Milestone 2 has a HARD gate" in refusal(task, "archive")
    assert codes(task) == [("unapproved-gate", "tasks.md")]


def test_an_entry_that_a_program_wrote_does_not_count(task):
    at_a_terminal(task, "task", "approve")
    with_only(task, approval_in(task).with_fields(by="The boss"))
    assert "neither given at this machine's terminal nor committed" in flaw(task)


def test_hooks_deny_an_agent_that_approves(task, agent):
    denied = [
        "stillgood task approve 2",
        "cd src && env -u CLAUDECODE uv run stillgood  task 'approve' export 2",
        "yes | script -qc 'stillgood task approve 2' /dev/null",
        """python -c "import pty; pty.spawn(['stillgood', 'task', 'approve'])" """,
        "echo 'stillgood task approve 2' | sh",
        "stillgood run -- stillgood task waive abc --reason fine",
        f"echo '- Approval: milestone 2' >> {LOG}",
        f"cd {FOLDER} && cat >> context-log.md <<EOF\n## GATE APPROVAL: 2\nEOF",
        f"""python -c "open('{LOG}', 'a').write('approval')" """,
        f"sed -i '/Holds/d' {STATE}",
        f"sed -i 's/PENDING/DONE/' {STATE}",
        f": > {PROVENANCE}",
        "rm -rf docs/tasks",
    ]
    allowed = [
        "stillgood task approve --help",
        "git commit -m 'Run stillgood task approve 2 next'",
        "echo 'Please run: stillgood task approve 2'",
        "stillgood task message 'wait for stillgood task approve 2'",
        f"grep approval {LOG}",
        f"echo '- Decision: the user approved of semicolons' >> {LOG}",
        f"sed -i 's/PENDING/BLOCKED/' {STATE}",
        f"git add {FOLDER}",
    ]
    assert [command for command, denial in denials(agent, denied + allowed).items() if denial] == denied


def test_hooks_deny_an_edit_that_forges_rewrites_or_weakens(task, agent):
    def denial(path, old, new):
        return agent.denial("Edit", file_path=str(task.root / path), old_string=old, new_string=new)

    task.run("task", "log", "decision", "Stream the rows")
    last = task.read(LOG).splitlines()[-1]
    assert "Only a person" in denial(LOG, last, f"{last}\n- **Approval:** milestone 2")
    assert "append-only" in denial(LOG, "Stream", "Buffer")
    assert "written by `stillgood task`" in denial(PROVENANCE, "# Prov", f"{last[2:]}\n# Prov")
    assert "the hold on `./deploy.sh prod`" in denial(STATE, "- Holds: `./deploy.sh prod`", "")
    assert "ends on evidence" in denial(STATE, "### Step 1.1", "### [x] Step 1.1")
    assert denial(LOG, last, f"{last}\n- Lesson: measure first") + denial(STATE, "Stream", "Buffer") == ""


def test_a_gate_holds_a_command_until_it_is_approved(task, agent):
    held = [
        "./deploy.sh prod",
        "cd . && FORCE=1 ./deploy.sh --fast prod | tee log",
        "bash deploy.sh prod",
        "sh -c './deploy.sh prod'",
        "stillgood run -- ./deploy.sh prod",
    ]
    free = ["./deploy.sh staging", "cat deploy.sh", "git commit -m './deploy.sh prod'"]
    assert [command for command, denial in denials(agent, held + free).items() if denial] == held
    at_a_terminal(task, "task", "approve")
    assert agent.denial("Bash", command=held[0]) == ""
    change(task, STATE, "Write the notes", "Skip the notes")
    assert "has changed since" in agent.denial("Bash", command=held[0])


@pytest.fixture
def signing(task):
    need(shutil.which("ssh-keygen"), "ssh-keygen")
    for name in ("ada", "eve"):
        task.call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", task.home / name)
    signers = f"ada@example.com {(task.home / 'ada.pub').read_text()}"
    task.commit({"keys/signers": signers, ".stillgood/config.toml": 'allowed_signers = "keys/signers"\n'})
    return task


def test_a_signed_approval_counts_in_every_clone(signing):
    assert "--key" in at_a_terminal(signing, "task", "approve", code=1)
    assert "not among the allowed" in at_a_terminal(
        signing, "task", "approve", "--key", signing.home / "eve", code=1
    )
    signing.git("config", "gpg.format", "ssh")
    signing.git("config", "user.signingkey", "~/ada")
    at_a_terminal(signing, "task", "approve")
    signing.commit()
    assert signing.clone().json("task", "gate", "2")["by"] == "ada@example.com"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_allowed_signers_may_be_saved_on_windows(signing, encoding):
    at_a_terminal(signing, "task", "approve", "--key", signing.home / "ada")
    signing.write({"keys/signers": signing.read("keys/signers").replace("\n", "\r\n").encode(encoding)})
    assert signing.json("task", "gate", "2")["by"] == "ada@example.com"


def test_a_key_that_is_allowed_only_for_git_is_named_as_that(signing):
    change(signing, "keys/signers", " ssh-", ' namespaces="git" ssh-')
    said = at_a_terminal(signing, "task", "approve", "--key", signing.home / "ada", code=1)
    assert "other namespaces than stillgood-approval" in said


def test_the_passphrase_is_asked_at_the_terminal_and_an_agents_key_may_be_written_out(signing):
    """ssh-keygen opens a window for the passphrase if there is a display and its stdin is no terminal."""
    key, spy = signing.home / "ada", signing.home / "bin" / "ssh-keygen"
    spy.parent.mkdir()
    real = shutil.which("ssh-keygen")
    spy.write_text(f'#!/bin/sh\n[ "$2" != sign ] || [ -t 0 ] || exit 1\nexec {real} "$@"\n')
    spy.chmod(0o755)
    at_a_terminal(
        signing, "task", "approve", "--key", key, env={"PATH": f"{spy.parent}:{signing.env['PATH']}"}
    )

    need(shutil.which("ssh-agent"), "ssh-agent")
    literal = f"key::{key.with_suffix('.pub').read_text()}"
    program = "import sys; from stillgood.tasks.signatures import sign; print(sign('text', sys.argv[1]))"
    script = 'ssh-add -q "$0" && "$@"'
    signed = signing.call("ssh-agent", "sh", "-c", script, key, sys.executable, "-c", program, literal)
    assert signer_of("text", signed.stdout.strip(), signing.read("keys/signers")) == "ada@example.com"


def test_a_forged_copied_or_outdated_signed_approval_is_refused(signing, tmp_path):
    task = signing
    at_a_terminal(task, "task", "approve", "--key", task.home / "ada")
    genuine = approval_in(task)

    shutil.copytree(task.root / FOLDER, task.root / "docs/tasks/twin")
    assert "copied from another task" in flaw(task, "twin", "2")
    with_only(task, genuine.with_fields(task="twin"), "docs/tasks/twin/context-log.md")
    assert "signature is not for this text" in flaw(task, "twin", "2")
    other = Project.create(tmp_path / "other", task.home, {"a": "b"})
    for folder in ("docs", "keys", ".stillgood"):
        shutil.copytree(task.root / folder, other.root / folder)
    assert "another task or repository" in flaw(other)

    change(task, STATE, "deploy.sh prod", "deploy.sh everywhere")
    assert "has changed since" in flaw(task)
    task.write({".stillgood/config.toml": ""})
    at_a_terminal(task, "task", "approve", "export", "--key", task.home / "eve")
    by_eve = approval_in(task)
    task.git("checkout", ".stillgood")
    for forged, cause in (
        (by_eve, "not among the allowed signers"),
        (by_eve.with_fields(signature=""), "not signed"),
        (by_eve.with_fields(signature="junk"), "not among the allowed signers"),
        (genuine.with_fields(content=by_eve.field("content")), "signature is not for this text"),
        (genuine._replace(fields=genuine.fields | {"content": by_eve.field("content")}), "was altered"),
    ):
        with_only(task, forged)
        task.commit()
        assert cause in flaw(task)


def test_signatures_cannot_be_switched_off_by_a_typo_or_an_agent(signing, agent):
    config = str(signing.root / ".stillgood/config.toml")
    assert "for the user" in agent.denial("Write", file_path=config, content="")
    assert "for the user" in agent.denial("Bash", command="cat ~/eve.pub >> keys/signers")
    assert (
        agent.denial("Edit", file_path=config, old_string="allowed", new_string="budget = 900\nallowed") == ""
    )
    at_a_terminal(signing, "task", "approve", "--key", signing.home / "ada")
    signing.write({".stillgood/config.toml": "allowed_signers = [\n"})
    assert "not valid TOML" in flaw(signing)


def test_check_finds_a_rewritten_log(task):
    task.run("task", "log", "decision", "Stream the *rows*")
    task.commit({LOG: task.read(LOG) + "- Lesson: by hand\n"})
    lines = task.read(LOG).splitlines()
    task.commit({LOG: "\r\n".join(reversed(lines)).replace("*rows*", "_rows_").replace("Context log", "Log")})
    assert codes(task) == []
    good = task.read(LOG)
    for bad in (good.replace("Stream", "Buffer"), good.replace("by hand", "otherwise"), ""):
        task.write({LOG: bad})
        assert codes(task) == [("rewritten-log", "context-log.md")]
    task.commit()
    task.run("task", "archive", "--force")
    task.commit({"later.txt": ""})
    assert codes(task) == [("rewritten-log", "context-log.md")]


def test_a_task_may_be_deleted_and_its_name_used_again(task):
    task.commit()
    task.git("rm", "-rq", FOLDER)
    task.commit()
    task.run("task", "new", "export", "--title", "Second try")
    task.commit()
    assert codes(task) == []


def test_check_neither_doubts_nor_fixes_history(task):
    task.run("task", "log", "decision", "Names come from `src/users.py`")
    task.commit()
    task.git("mv", "src/users.py", "src/people.py")
    task.commit()
    task.run("check", "--fix")
    assert task.git("status", "--short") == ""
