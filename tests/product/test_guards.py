import shutil
import subprocess

import pytest
from support.needs import need

from stillgood.checks.guards.commands import runs, with_inner_commands
from stillgood.repo.shell import commands

WRAPPER = "def with_retry(send):\n    for _ in range(3):\n        send()\n"
NET = f"TIMEOUT = 5\n\n\n{WRAPPER}"


def edit(agent, path, old, new):
    return agent.denial("Edit", file_path=str(agent.project.root / path), old_string=old, new_string=new)


def write(agent, path, content):
    return agent.denial("Write", file_path=str(agent.project.root / path), content=content)


def denied(agent, scripts):
    return [script for script in scripts if agent.denial("Bash", command=script)]


def need_gnu_sed():
    need(shutil.which("sed") and subprocess.call(["sed", "--sandbox", "p", "/dev/null"]) == 0, "GNU sed")


class TestDeliberateCode:
    @pytest.fixture(autouse=True, params=["#with_retry", ":4-6"])
    def record(self, project, request):
        project.commit({"src/net.py": NET})
        return project.note(
            "deliberate",
            "Retries look needless",
            "--why",
            "The gateway drops calls",
            "--file",
            f"src/net.py{request.param}",
        )

    def test_only_edits_that_harm_it_are_denied(self, agent, record):
        reason = edit(agent, "src/net.py", WRAPPER, "")
        assert all(
            part in reason
            for part in ("The gateway drops calls", f"stillgood lift {record['id']}", "ask the user")
        )
        assert edit(agent, "src/net.py", "range(3)", "range(1)")
        assert write(agent, "src/net.py", "TIMEOUT = 5\n")
        edits = [{"old_string": "= 5", "new_string": "= 9"}, {"old_string": "send()", "new_string": "pass"}]
        assert agent.denial("MultiEdit", file_path="src/net.py", edits=edits)
        assert edit(agent, "src/net.py", "for _ in range(3):\n  send()", "send()")
        assert not edit(agent, "src/net.py", "= 5", "= 9")
        assert not write(agent, "src/net.py", f"import os\n\n{WRAPPER}".replace("    ", "  "))

    def test_shell_writes(self, agent):
        need_gnu_sed()
        harmful = [
            *("rm src/net.py", "rm -rf src", "cd src && rm *.py", "git rm src/net.py", "echo x > src/net.py"),
            *(
                "sed -i 's/3/1/' src/net.py",
                "sed -i.bak -e '/range/d' src/*.py",
                "perl -pi -e 's/a/b/' src/net.py",
            ),
            *("mv src/net.py /tmp/net.py", "mv src/net.py src/net.bak", "cp src/cart.py src/net.py"),
            *(
                "mv src/cart.py src/net.py",
                "cat > src/net.py <<'EOF'\nTIMEOUT = 5\nEOF",
                "ls | tee src/net.py",
            ),
        ]
        harmless = [
            *("mkdir lib && mv src/net.py lib/", "mkdir pkg; git mv src/*.py pkg", "git mv src src.v2"),
            *('sed -i "s/= 5$/= 9/" src/net.py', "sed -i -e s/TIMEOUT/LIMIT/ -- src/net.py"),
            *(
                "cat src/net.py",
                "sed -i 's/= 5/= 9/' src/net.py",
                "echo 'X = 1' >> src/net.py",
                "rm src/cart.py",
            ),
            *(
                "git mv src/net.py src/http.py",
                "cp src/net.py /tmp/",
                f"cat > src/net.py <<'EOF'\n{WRAPPER}EOF",
            ),
        ]
        assert denied(agent, harmful + harmless) == harmful
        assert agent.project.read("src/net.py") == NET

    def test_it_is_followed_to_its_new_file(self, project, agent):
        project.git("mv", "src/net.py", "src/http.py")
        assert edit(agent, "src/http.py", WRAPPER, "")
        assert "moved to src/http.py" in agent.read("src/http.py")

    def test_it_is_followed_out_of_a_file_that_stays(self, project, agent):
        project.commit({"src/net.py": "TIMEOUT = 5\n", "src/util.py": WRAPPER})
        agent.start()
        assert edit(agent, "src/util.py", "range(3)", "range(1)")
        assert "broke a guard" in agent.really_run("""python -c "open('src/util.py', 'w')" """)

    def test_the_users_own_change_is_not_the_agents_slip(self, project, agent):
        project.write({"src/net.py": NET.replace("range(3)", "range(4)")})
        assert agent.really_run("""python -c "open('src/net.py', 'a').write('X = 1')" """) == ""

    def test_what_slips_through_is_reported_once(self, agent):
        assert agent.really_run("""python -c "open('src/net.py', 'a').write('X = 1')" """) == ""
        told = agent.really_run("""python -c "open('src/net.py', 'w').write('X = 1')" """)
        assert "broke a guard" in told
        assert "The gateway drops calls" in told
        assert agent.really_run("python -c pass") == ""


class TestForbiddenPattern:
    @pytest.fixture(autouse=True)
    def record(self, project):
        decision = project.note("decision", "Authorize by membership")
        arguments = ["--forbid", r"user\.role\b", "--file", "src/**", "--enforces", decision["id"]]
        return project.note("rule", "No global roles", *arguments)

    def test_only_new_matches_in_its_files_are_denied(self, project, agent):
        assert "Authorize by membership" in write(agent, "src/new.py", "x = user.role\n")
        assert edit(agent, "src/users.py", "user.name", "user.role")
        assert not write(agent, "scripts/old.py", "x = user.role\n")
        project.write({"src/old.py": "a = user.role\r\nb = 1\r\n"})
        assert not edit(agent, "src/old.py", "b = 1", "b = 2")
        assert not edit(agent, "src/old.py", "user.role\nb", "None\nb")
        assert edit(agent, "src/old.py", "b = 1", "b = user.role")

    def test_shell_writes(self, agent):
        need_gnu_sed()
        harmful = [
            "echo user.role >> src/a.py",
            "sed -i s/user.name/user.role/ src/users.py",
            "echo user.role | tee -a src/a.py",
        ]
        assert (
            denied(agent, [*harmful, "grep user.role src/users.py > found.txt", "echo fine > src/a.py"])
            == harmful
        )

    def test_a_violated_record_and_its_decision_come_first_with_the_place(self, project, record):
        project.note("rule", "A general rule")
        assert {each["standing"] for each in project.json("list")} == {"holds", "unchecked"}
        project.write({"src/users.py": "\n\nx = user.role\n"})
        lines = project.session().start().partition("## Rules\n")[2].splitlines()
        assert all("| violated]" in line and "src/users.py:3" in line for line in lines[:2])
        assert "A general rule" in lines[2]
        project.git("checkout", "src/users.py")
        assert project.json("show", record["id"])["standing"] == "holds"

    def test_what_slips_through_is_reported_but_not_what_was_there(self, project, agent):
        project.write({"src/old.py": "a = user.role\n"})
        assert agent.really_run("""python -c "open('src/old.py', 'a').write('b = 1')" """) == ""
        assert "src/gen.py:1" in agent.really_run(
            """python -c "open('src/gen.py', 'w').write('user.' + 'role')" """
        )

    def test_moving_an_old_violation_adds_none(self, project, agent):
        project.commit({"src/old.py": "a = user.role\n", "scripts/b.py": "b = user.role\n"})
        assert "broke a guard" not in agent.really_run("git mv src/old.py src/new.py")
        assert denied(agent, ["mv scripts/b.py src/"])

    def test_an_agent_cannot_baseline_it_away(self, project, agent):
        assert (
            "Only the user"
            in project.run("check", "--write-baseline", env={"CLAUDECODE": "1"}, code=1).stderr
        )

    def test_it_lapses_with_its_decision(self, project, agent, record):
        project.note("decision", "Back to roles", "--supersedes", record["enforces"])
        assert not write(agent, "src/new.py", "x = user.role\n")

    def test_an_agent_cannot_weaken_it(self, project, agent, record):
        path = record["path"]
        assert "ask the user" in edit(agent, path, "status: accepted", "status: rejected")
        assert edit(agent, path, "src/**", "none/**")
        assert write(agent, path, "")
        assert write(
            agent, ".stillgood/records/mine.md", f"---\nsupersedes: {record['id']}\n---\nAnything goes\n"
        )
        assert edit(agent, project.json("show", record["enforces"])["path"], "Accepted", "Rejected")
        harmful = [f"rm {path}", "rm -r .stillgood", f"mv {path} /tmp", "rm .git/stillgood/enabled"]
        assert denied(agent, [*harmful, f"cat {path}", "rm README.md"]) == harmful
        assert not edit(agent, path, "No global roles", "No global roles, ever")
        assert "was changed or deleted" in agent.really_run(
            f"""python -c "import os; os.remove('{path}')" """
        )

    def test_the_user_can_lift_it_once_or_for_good(self, project, agent, record):
        assert "Only the user" in project.run("lift", record["id"], env={"CLAUDECODE": "1"}, code=1).stderr
        project.run("lift", record["id"])
        assert [bool(write(agent, "src/a.py", "user.role")) for _ in range(2)] == [False, True]
        project.run("lift", record["id"], "--for-good")
        assert not write(agent, "src/a.py", "user.role")
        assert "No global roles" in agent.start()
        project.run("accept", record["id"])
        assert write(agent, "src/a.py", "user.role")


def test_a_protected_path(project, agent):
    project.commit({"gen/api/client.py": "x = 1\n"})
    (project.root / "alias").symlink_to("gen")
    name = project.note("rule", "Generated; run make", "--protect", "--file", "gen")["id"]
    assert "Generated; run make" in edit(agent, "gen/api/client.py", "1", "2")
    assert write(agent, "src/../alias/new.py", "")
    harmful = [
        "rm -r gen",
        "mv gen/api/client.py src/",
        "cp README.md gen",
        "date > gen/stamp",
        "cd gen/api; sed -i d client.py",
    ]
    assert (
        denied(agent, [*harmful, "cp gen/api/client.py src/", "cat gen/api/client.py > copy.py", "rm -r src"])
        == harmful
    )
    assert "protected gen/api/client.py" in agent.really_run(
        """python -c "open('gen/api/client.py', 'w')" """
    )
    project.commit()
    assert project.json("show", name)["detail"] == "broken at gen/api/client.py"
    assert project.json("accept", name)["standing"] == "holds"


def test_each_slip_on_a_protected_path_is_reported_and_can_be_undone(project, agent):
    project.commit({"gen/a.py": "x = 1\n", ".gitignore": ".env\n", ".env": "A=1\n"})
    project.note("rule", "Generated", "--protect", "--file", "gen")
    assert project.note("rule", "Local", "--protect", "--file", ".env")["standing"] == "unchecked"
    for _ in range(2):
        assert "protected gen/new.py" in agent.really_run("sort -o gen/new.py README.md")
        assert denied(agent, ["rm gen/a.py"])
        assert "broke a guard" not in agent.really_run("rm gen/new.py")
    assert "protected .env" in agent.really_run("""python -c "open('.env', 'w')" """)


def test_a_merge_is_not_the_agents_slip(project, agent):
    project.commit({"gen/a.py": "x = 1\n"})
    project.git("switch", "-qc", "other")
    project.commit({"gen/a.py": "x = 2\n"})
    project.git("switch", "-q", "main")
    project.note("rule", "Generated", "--protect", "--file", "gen")
    assert agent.really_run("git merge -q other && python -c pass") == ""


def test_a_proposed_guard_is_not_enforced_until_accepted(project, agent):
    proposal = project.note("rule", "Use pnpm", "--forbid-command", "npm install", env={"CLAUDECODE": "1"})
    assert denied(agent, ["npm install"]) == []
    project.run("accept", proposal["id"])
    assert "Use pnpm" in agent.denial("Bash", command="npm install")


def test_guard_false_alarm(project, agent):
    project.note("rule", "Use pnpm", "--forbid-command", "npm install")
    assert denied(agent, ['git commit -m "drop npm install"', "cd x && npm install"]) == [
        "cd x && npm install"
    ]


@pytest.mark.parametrize(
    ("forbidden", "breaking", "passing"),
    [
        (
            "npm install",
            [
                "sudo npm i -g x",
                "bash -c 'npm install'",
                "CI=1 /usr/bin/npm --prefix a install",
                "echo $(npm install)",
            ],
            [
                "pnpm install",
                "npm run install",
                "echo npm install",
                "npm test # npm install",
                "cat <<E\nnpm install\nE",
            ],
        ),
        (
            "git push --force",
            ["git push -f", "git -C a push origin main --force"],
            ["git push", "git push --force-with-lease"],
        ),
        (
            "rm -rf",
            ["rm -fr a", "rm -r -f a", "find . | xargs rm --recursive --force"],
            ["rm -r a", "rm -f a"],
        ),
        ("pip install", ["python3 -m pip install x", "pip3 install x"], ["uv pip install x", "pip list"]),
        (
            "npm ci",
            ["bash <<E\nnpm ci\nE", "find . -execdir npm ci \\;"],
            ["npm -s run ci", "npm --json view ci"],
        ),
        ("git commit --no-verify", ["git commit -nm x"], ["git commit -m x"]),
        ("sudo", ["sudo ls"], ["ls sudo"]),
    ],
)
def test_commands_are_compared_as_commands(forbidden, breaking, passing):
    found = [
        script
        for script in breaking + passing
        if any(runs(each, forbidden.split()) for each in with_inner_commands(commands(script)))
    ]
    assert found == breaking


def test_a_hostile_pattern_runs_in_bounded_time_and_a_bad_one_is_refused(project, agent):
    project.note("rule", "Explosive", "--forbid", "(a+)+$")
    assert not write(agent, "src/a.py", "a" * 100_000 + "!")
    assert write(agent, "src/a.py", "aaa")
    assert "RE2" in project.run("note", "rule", "x", "--forbid", "(?<=a)b", code=2).stderr
    assert "empty text" in project.run("note", "rule", "x", "--forbid", "a*", code=2).stderr
    assert "Add --file" in project.run("note", "rule", "x", "--protect", code=2).stderr


def test_check_and_recover_find_what_the_hooks_would_have_denied(bare):
    bare.commit({"src/net.py": NET, "gen/client.py": "x = 1\n"})
    bare.note("rule", "No printing", "--forbid", r"\bprint\(")
    bare.note("rule", "Generated", "--protect", "--file", "gen/**")
    bare.note("deliberate", "Retries", "--file", "src/net.py#with_retry")
    bare.commit()
    assert bare.json("check")["findings"] == []
    bare.commit({"src/net.py": "x = 1\nprint(x)\n", "gen/client.py": "x = 2\n", "README.md": "print()\n"})

    findings = bare.clone().json("check", code=1)["findings"]

    guarded = {(each["code"], each["path"], each["line"]) for each in findings if each["severity"] == "error"}
    assert guarded >= {("forbidden-pattern", "src/net.py", 2), ("protected-path", "gen/client.py", 1)}
    assert any("with_retry" in each["message"] and each["severity"] == "error" for each in findings)
    bare.run("handoff")
    places = [(each["path"], each["line"]) for each in bare.json("recover", code=1)["contradictions"]]
    assert sorted(places) == [("gen/client.py", 1), ("src/net.py", 1), ("src/net.py", 2)]


def test_a_denial_keeps_the_rule_and_its_reason_apart(project, agent):
    project.note("rule", "Use pnpm", "--why", "One lock file", "--forbid-command", "npm install")
    assert "] Use pnpm. Why: One lock file\n" in agent.denial("Bash", command="npm install")
