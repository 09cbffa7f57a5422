import json
import os
import shutil
import sys

import pytest
from support.needs import ROOT
from support.project import SCRIPTS, Project

FOREIGN = """\
{
\t// Mine, and in this order.
\t"hooks": {
\t\t"Stop": [{"hooks": [{"type": "command", "command": "notify"}]}], /* loud */
\t\t"SessionStart": []
\t},
\t"model": "opus" // for now
}
""".replace("\n", "\r\n")


def settings(project):
    return project.home / ".claude/settings.json"


def home_files(project):
    return {path: path.read_bytes() for path in project.home.rglob("*") if path.is_file()}


def test_it_shows_its_plan_and_changes_nothing_without_consent(bare):
    assert str(settings(bare)) in bare.run("init", "--dry-run").stdout
    assert not bare.store.exists()
    assert "--yes" in bare.run("init", code=1).stderr
    assert home_files(bare) == {}
    assert bare.session().prompt("Is anyone listening?") == ""
    assert bare.json("sessions") == []


def test_it_adopts_adrs_and_says_what_it_found(bare):
    bare.commit({"doc/adr/0001-x.md": "# 1. Use queues\n\n## Status\n\nAccepted\n"})
    assert "1 decision in doc/adr (1 accepted)" in bare.run("init", "--yes").stdout


def test_teammate_without_the_tool_sees_nothing(project, agent):
    agent.start()
    agent.prompt("Some work on the cart")
    agent.passing()
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_clobbered_settings_foreign_hooks_and_comments_survive_and_the_bytes_come_back(bare):
    settings(bare).parent.mkdir()
    settings(bare).write_bytes(b"\xef\xbb\xbf" + FOREIGN.encode())
    (bare.home / ".claude.json").write_text('{"projects": {}, "numStartups": 3}')
    before = home_files(bare)
    once = home_files(bare.init())
    assert "nothing to change" in bare.run("init", "--yes").stdout
    assert home_files(bare) == once
    text = settings(bare).read_text("utf-8")
    assert all(
        part in text for part in ('"command": "notify"', "// Mine", "/* loud */", "stillgood-hook claude")
    )
    assert "permissions" not in text
    bare.session().prompt("Keep this")

    bare.run("uninstall", "--yes")

    assert home_files(bare) == before
    bare.session().prompt("Not this")
    assert bare.json("sessions")[0]["prompts"] == 1


def test_uninstall_removes_the_files_it_made_and_keeps_later_edits(project):
    state = project.home / ".claude.json"
    state.write_text(json.dumps({**json.loads(state.read_text()), "theme": "dark"}))
    project.run("uninstall", "--yes")
    assert {path.name: json.loads(content) for path, content in home_files(project).items()} == {
        ".claude.json": {"theme": "dark"}
    }


@pytest.mark.parametrize(
    ("text", "cause"), [('{\n  "hooks": {\n', "line 3"), ('{"hooks": []}', "should be an object")]
)
def test_a_broken_file_is_named_and_untouched(bare, text, cause):
    settings(bare).parent.mkdir()
    settings(bare).write_text(text)
    before = home_files(bare)
    error = bare.run("init", "--yes", code=2).stderr
    assert str(settings(bare)) in error
    assert cause in error
    assert home_files(bare) == before


def test_one_clients_unusable_settings_do_not_stop_the_others(bare):
    (bare.home / ".codex").mkdir()
    (bare.home / ".codex/config.toml").write_text('mcp_servers = { a = { command = "a" } }\n')
    error = bare.run("init", "--yes", "--client", "codex", "--client", "claude", code=1).stderr
    assert "Codex was left out" in error
    assert "inline table" in error
    assert "stillgood-hook claude" in settings(bare).read_text()


def test_a_linked_settings_file_stays_a_link(bare):
    (bare.home / "dotfiles.json").write_text("{}")
    settings(bare).parent.mkdir()
    settings(bare).symlink_to(bare.home / "dotfiles.json")
    bare.init()
    assert settings(bare).is_symlink()
    assert "stillgood-hook" in (bare.home / "dotfiles.json").read_text()


def test_the_hooks_stay_until_the_last_repository_is_uninstalled(project, tmp_path):
    other = Project.create(tmp_path / "other", project.home).init()
    assert "still used by" in project.run("uninstall", "--yes").stdout
    other.run("doctor")
    other.run("uninstall", "--yes")
    assert home_files(project) == {}


def test_doctor_reads_a_real_event_back_and_leaves_none(project):
    assert "read back from the journal" in project.run("doctor").stdout
    assert project.json("sessions") == []


def test_silent_failure_doctor_names_a_removed_executable_and_init_repairs_it(project):
    text = settings(project).read_text()
    settings(project).write_text(text.replace(SCRIPTS.as_posix(), "/gone"))
    assert (
        "`/gone/stillgood-hook claude` is missing. Run `stillgood init`"
        in project.run("doctor", code=1).stdout
    )
    project.init().run("doctor")
    assert settings(project).read_text() == text


def test_doctor_names_what_switches_hooks_off(bare):
    assert "stillgood init" in bare.run("doctor", code=1).stdout
    bare.init().write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    assert "disableAllHooks" in bare.run("doctor", code=1).stdout


def test_a_broken_project_file_is_named(bare):
    bare.write({".claude/settings.json": '{\n  "model": \n'})
    assert "settings.json is not plain JSON at line 2" in bare.run("init", "--yes").stderr
    assert "settings.json is not plain JSON" in bare.run("doctor", code=1).stdout


def test_it_detects_the_clients_in_use_and_doctor_examines_no_others(bare):
    (bare.home / ".codex").mkdir()
    bare.write({"GEMINI.md": "Be brief.\n"})
    bare.run("init", "--yes")
    names = {check["name"].split()[0] for check in bare.json("doctor", code=1)["checks"]}
    assert names & {"claude", "codex", "gemini"} == {"codex", "gemini"}
    assert "trusted" not in (bare.home / ".codex/config.toml").read_text()


def test_what_codex_wrote_after_our_table_outlives_it(bare):
    config, later = bare.home / ".codex/config.toml", '\n[hooks.state."x"]\ntrusted_hash = "y"\n'
    config.parent.mkdir()
    config.write_text('model = "m"\n')
    bare.run("init", "--yes", "--client", "codex")
    config.write_text(
        f'{config.read_text()}\n[mcp_servers.stillgood.tools.note]\napproval_mode = "approve"\n{later}'
    )
    bare.run("uninstall", "--yes")
    assert config.read_text() == f'model = "m"\n{later}'


def test_uninstall_finds_the_entry_of_a_moved_clone_and_spares_that_of_a_copys_original(project, tmp_path):
    Project(shutil.copytree(project.root, tmp_path / "copy"), project.home).run("uninstall", "--yes")
    project.run("doctor")
    Project(project.root.rename(tmp_path / "moved"), project.home).run("uninstall", "--yes")
    assert home_files(project) == {}


class TestTeamSetUp:
    @pytest.fixture
    def colleague(self, bare):
        bare.run("init", "--yes", "--team")
        bare.note("rule", "Never log card numbers")
        bare.commit()
        return bare.clone()

    def start(self, project, **options):
        hooks = json.loads(project.read(".claude/settings.json"))["hooks"]
        payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(project.root)})
        command = hooks["SessionStart"][0]["hooks"][0]["command"]
        done = project.call(shutil.which("sh"), "-c", command, stdin=payload, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def test_it_is_silent_without_the_tool_and_needs_no_init_with_it(self, colleague):
        assert self.start(colleague, env={"PATH": str(colleague.home)}) == ""
        assert not colleague.store.exists()
        assert "Never log card numbers" in self.start(colleague)
        assert "read back from the journal" in colleague.run("doctor").stdout

    def test_it_yields_to_a_personal_one(self, colleague):
        assert self.start(colleague.init()) == ""
        colleague.run("doctor")

    def test_a_colleague_can_decline_without_changing_it_for_the_others(self, colleague):
        colleague.run("uninstall", "--yes")
        assert self.start(colleague) == ""
        assert colleague.git("status", "--porcelain") == ""

    def test_the_clone_that_made_it_takes_it_out(self, bare):
        bare.run("init", "--yes", "--team", "--client", "codex", "--client", "gemini")
        bare.run("uninstall", "--yes")
        assert (bare.git("status", "--porcelain"), home_files(bare)) == ("", {})

    def test_it_follows_no_link_out_of_the_repository(self, bare):
        (bare.root / ".claude").symlink_to(bare.home)
        assert "out of the repository" in bare.run("init", "--yes", "--team", code=2).stderr


class TestProjectIdentity:
    def test_a_subfolder_and_a_later_worktree_share_the_journal(self, project):
        project.session("sub", cwd="src").prompt("From a subfolder")
        project.git("worktree", "add", "-q", "-b", "side", "../side")
        project.session("tree", cwd="../side").prompt("From a worktree")
        found = project.json("sessions", cwd="../side/src")
        assert [(session["id"], session["branch"]) for session in found] == [
            ("tree", "side"),
            ("sub", "main"),
        ]

    def test_two_repositories_of_one_name_and_a_submodule_keep_apart(self, project, tmp_path):
        twin = Project.create(tmp_path / "elsewhere/shop", project.home, {"a": "a"}).init()
        project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(twin.root), "inner")
        inner = Project(project.root / "inner", project.home).init()
        for name, each in {"outer": project, "twin": twin, "inner": inner}.items():
            each.session(name).prompt("Hello")
            assert [session["id"] for session in each.json("sessions")] == [name]

    def test_a_moved_clone_keeps_its_memory(self, project, agent, tmp_path):
        agent.prompt("Before the move happened")
        agent.passing()
        moved = Project(project.root.rename(tmp_path / "Zoë's app"), project.home)
        brief = moved.session("s2").start()
        assert "Before the move happened" in brief
        assert "PASS (fresh)" in brief

    def test_an_agent_that_left_the_folder_is_still_heard(self, project):
        project.session(cwd="..", env={"CLAUDE_PROJECT_DIR": str(project.root)}).prompt("From outside")
        assert len(project.json("sessions")) == 1

    def test_no_commit_yet(self, tmp_path):
        project = Project.create(tmp_path / "new", tmp_path / "home").init()
        agent = project.session()
        agent.passing()
        assert project.json("evidence")[0]["fresh"]
        agent.edit("a.py", "x = 1\n")
        assert project.note("decision", "Begin", "--file", "a.py")["standing"] == "holds"
        project.run("handoff")
        assert project.json("recover")["contradictions"] == []

    def test_no_git_at_all(self, tmp_path):
        project = Project(tmp_path, tmp_path / "home")
        assert "git init" in project.run("list", code=2).stderr
        assert project.session().start() == ""


def test_it_installs_from_a_wheel_and_from_a_git_url(tmp_path):
    source = Project.create(tmp_path / "source", tmp_path / "home")
    shutil.copytree(ROOT / "src", source.root / "src", ignore=shutil.ignore_patterns("__pycache__"))
    source.commit({name: (ROOT / name).read_bytes() for name in ("pyproject.toml", "README.md", "LICENSE")})
    uv = [SCRIPTS / "uv", "--quiet", "--cache-dir", tmp_path / "cache"]
    network = {name: value for name, value in os.environ.items() if name.startswith(("UV_", "SSL_"))}
    assert source.call(*uv, "build", "--wheel", env=network).returncode == 0
    for number, target in enumerate([next(source.root.glob("dist/*.whl")), f"git+{source.root.as_uri()}"]):
        folders = {"UV_TOOL_DIR": f"{tmp_path}/tools{number}", "UV_TOOL_BIN_DIR": f"{tmp_path}/bin {number}"}
        done = source.call(*uv, "tool", "install", "--python", sys.executable, target, env=network | folders)
        assert done.returncode == 0, done.stderr
        program = tmp_path / f"bin {number}" / "stillgood"
        for arguments in (["init", "--yes"], ["doctor"], ["template", "handoff"]):
            assert source.call(program, *arguments).returncode == 0
        assert f"tools{number}" in settings(source).read_text()
