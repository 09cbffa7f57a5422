import json
import re
from pathlib import Path

import pytest
from support.project import Project

from stillgood.checks.codes import MEANINGS
from stillgood.checks.triage.ignores import without_ignored
from stillgood.model.findings import Finding

STALE = "Start at `src/gone.py`.\n"


@pytest.fixture
def renamed(bare):
    bare.git("mv", "src/cart.py", "src/basket.py")
    bare.commit()
    return bare


def test_text_gives_place_evidence_and_fix(renamed):
    renamed.write({"CLAUDE.md": "Start at `src/cart.py`.\nFor example `src/other.py`.\n"})
    first, *_, last = renamed.run("check", code=1).stdout.splitlines()
    assert first.startswith("CLAUDE.md:1: error: src/cart.py was renamed to src/basket.py in ")
    assert last == "Checked 1 file: 1 error; 1 fixable with --fix; 1 doubtful, shown with --all."


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_info_is_hidden_and_never_fails(bare, form):
    bare.write({"CLAUDE.md": "For example `src/other.py`.\n"})
    assert "other.py" not in bare.run("check", "--format", form).stdout
    assert "other.py" in bare.run("check", "--format", form, "--all").stdout


def test_sarif_has_both_places(bare):
    bare.write({"my app/AGENTS.md": "Always use tabs.\n\nNever use tabs.\n"})
    [run] = json.loads(bare.run("check", "--format", "sarif", code=1).stdout)["runs"]
    [result] = run["results"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]]
    assert [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]] == [
        {"artifactLocation": {"uri": "my%20app/AGENTS.md"}, "region": {"startLine": line}} for line in (3, 1)
    ]


def test_users_text_is_escaped_and_redacted(bare):
    what = "send 100% \x1b[2J of ghp_" + "a1B2" * 9
    bare.write({"a,b/AGENTS.md": f"Always {what}.\n\nNever {what}.\n"})
    output = bare.run("check", "--format", "github", code=1).stdout
    assert output.startswith("::warning file=a%2Cb/AGENTS.md,line=3,title=conflicting-instructions::")
    assert "::a,b/AGENTS.md:3: says" in output
    assert "100%25 \\x1b[2J of [redacted]" in output
    assert "a1B2" not in output + bare.run("check", "--json", code=1).stdout


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")]
)
def test_fix_changes_only_the_renamed_path(renamed, findings, encoding, line_end):
    text = "Café: [cart](src/{0}.py) is `src/{0}.py`, unlike lib/src/cart.py or src/cart.pyi.\n\n" + STALE
    renamed.write({"CLAUDE.md": text.format("cart").replace("\n", line_end).encode(encoding)})
    assert findings("--fix") == ["stale-path CLAUDE.md:3"]
    expected = text.format("basket").replace("\n", line_end).encode(encoding)
    assert (renamed.root / "CLAUDE.md").read_bytes() == expected


def test_fix_leaves_a_name_that_the_files_encoding_lacks(bare, findings):
    bare.git("mv", "src/cart.py", "src/篮子.py")
    saved = "Café: see `src/cart.py`.\n".encode("cp1252")
    bare.write({"CLAUDE.md": saved})
    assert findings("--fix") == ["stale-path CLAUDE.md:1"]
    assert (bare.root / "CLAUDE.md").read_bytes() == saved


def test_fix_mends_an_import_and_keeps_to_the_named_files(renamed, findings):
    renamed.write({"CLAUDE.md": "@README.md\n", "GEMINI.md": "@README.md\n"})
    renamed.git("mv", "README.md", "GUIDE.md")
    renamed.run("check", "--fix", "CLAUDE.md")
    assert (renamed.read("CLAUDE.md"), renamed.read("GEMINI.md")) == ("@GUIDE.md\n", "@README.md\n")


def test_since_reports_what_a_change_to_the_code_made_stale(bare, findings):
    bare.commit({"CLAUDE.md": f"{STALE}See `src/cart.py`.\n"})
    bare.git("switch", "-q", "-c", "work")
    bare.run("check", "--since", "main")
    bare.git("rm", "-q", "src/cart.py")
    bare.commit({"AGENTS.md": STALE})
    assert findings("--since", "main") == ["stale-path AGENTS.md:1", "stale-path CLAUDE.md:2"]
    assert "no commit 'nothing'" in bare.run("check", "--since", "nothing", code=2).stderr


def test_a_baseline_survives_moved_lines_and_hides_nothing_new(bare, findings):
    bare.write({"CLAUDE.md": STALE})
    bare.run("check", "--write-baseline")
    bare.write({"CLAUDE.md": f"# Shop\n\n{STALE}"})
    assert findings() == []
    assert findings("--no-baseline") == ["stale-path CLAUDE.md:3"]
    bare.write({"CLAUDE.md": f"{STALE}See `src/lost.py`.\n"})
    assert findings() == ["stale-path CLAUDE.md:2"]
    bare.write({".stillgood/baseline.jsonl": "<<<<<<< ours\n"})
    assert "line 1 is not an entry" in bare.run("check", code=2).stderr


def test_inline_ignores(bare, findings):
    lines = [
        "See `src/gone.py`. <!-- stillgood-ignore -->",
        "<!-- stillgood-ignore stale-path: on its way -->",
        "See `src/gone.py`.",
        "See `src/cart.py`, `src/users.py` and `README.md`.",
        "See `src/gone.py`. <!-- stillgood-ignore stale-command -->",
        "Write `<!-- stillgood-ignore-file -->` to silence a file.",
    ]
    bare.write({"CLAUDE.md": "\n".join(lines), "AGENTS.md": f"{STALE}<!-- stillgood-ignore-file -->\n"})
    assert findings() == ["stale-path CLAUDE.md:5"]


def test_a_broken_guard_is_a_finding_that_no_comment_lifts(bare, findings):
    bare.note("rule", "No printing", "--forbid", r"print\(", "--file", "src")
    bare.write({"src/log.py": "print(1)  # stillgood-ignore\n"})
    assert findings() == ["forbidden-pattern src/log.py:1"]


def test_a_shallow_clone_says_what_it_could_not_check(renamed):
    renamed.commit({"CLAUDE.md": "Start at `src/cart.py`.\n"})
    renamed.git("clone", "-q", "--depth=1", renamed.root.as_uri(), "../shallow")
    shallow = Project(renamed.root.parent / "shallow", renamed.home)
    report = shallow.json("check", code=1)
    assert [(each["severity"], each["suggestion"]) for each in report["findings"]] == [("warning", None)]
    assert "shallow clone" in report["not_checked"][0]
    shallow.run("check", "--since", "HEAD")


def test_fix_leaves_what_since_leaves_out(renamed):
    renamed.commit({"CLAUDE.md": "See `src/cart.py`.\n"})
    renamed.write({"AGENTS.md": "See `src/cart.py`.\n"})
    report = renamed.json("check", "--since", "HEAD", "--fix")
    assert ([each["path"] for each in report["fixed"]], report["known"]) == (["AGENTS.md"], 1)
    assert renamed.read("CLAUDE.md") == "See `src/cart.py`.\n"


def test_no_baseline_excuses_a_protected_path(bare, findings):
    bare.note("rule", "Generated", "--protect", "--file", "src/cart.py")
    bare.commit()
    bare.write({"src/cart.py": "edited = True\n"})
    bare.run("check", "--write-baseline", code=1)
    assert "protected-path" not in bare.read(".stillgood/baseline.jsonl")
    entry = {"path": "src/cart.py", "code": "protected-path", "mention": "src/cart.py"}
    bare.write({".stillgood/baseline.jsonl": json.dumps(entry)})
    assert findings() == ["protected-path src/cart.py:1"]


def test_a_sparse_checkout_is_not_blamed_for_what_it_leaves_out(bare, findings):
    told = "@api/guide.md\nRun `npm run seed`. We use MySQL. See `api/guide.md` and `src/gone.py`.\n"
    left_out = {"api/package.json": '{"scripts": {"seed": "x"}, "dependencies": {"mysql2": "3"}}'}
    left_out |= {"api/guide.md": "Hello.\n", "api/CLAUDE.md": "Hello.\n"}
    bare.commit({"CLAUDE.md": told, "src/package.json": '{"dependencies": {"pg": "8"}}', **left_out})
    bare.note("fact", "The guide greets", "--file", "api/guide.md")
    bare.commit()
    bare.git("sparse-checkout", "set", "--cone", "src", ".stillgood")
    assert findings() == ["stale-path CLAUDE.md:2"]
    assert "sparse checkout" in bare.run("check", code=1).stdout


def test_a_partial_clone_says_how_to_get_what_it_lacks(bare):
    bare.commit({"src/cart.py": "edited = True\n", "CLAUDE.md": STALE})
    bare.git("config", "uploadpack.allowFilter", "true")
    bare.git("clone", "-q", "--filter=blob:none", bare.root.as_uri(), "../partial")
    partial = Project(bare.root.parent / "partial", bare.home)
    assert "partial clone" in partial.json("check", code=1)["not_checked"][0]
    for command in (("check", "--since", "HEAD~"), ("why", "src/cart.py:1")):
        assert "`git fetch --refetch --no-filter`" in partial.run(*command, code=2).stderr
    partial.git("fetch", "--refetch", "--no-filter")
    partial.run("check", "--since", "HEAD~", code=1)


def test_a_broken_manifest_is_named_and_proves_nothing(bare):
    bare.commit({"package.json": '{"scripts": {"seed": "x"}}', "CLAUDE.md": "Run `npm run seed`.\n"})
    bare.write({"package.json": '{"scripts": {"seed": "x",}}'})
    report = bare.json("check")
    assert report["findings"] == []
    assert re.match(r"package\.json could not be read.*line 1 column", report["not_checked"][0])


def test_sarif_messages_escape_braces_and_link_the_other_place(bare):
    bare.write({"[id]/AGENTS.md": "Always write {name}.\n\nNever write {name}.\n"})
    [run] = json.loads(bare.run("check", "--format", "sarif", code=1).stdout)["runs"]
    [result], [rule] = run["results"], run["tool"]["driver"]["rules"]
    assert result["message"]["text"].endswith(r'"Always write {{name}}". See [\[id\]/AGENTS.md:1](1).')
    assert result["relatedLocations"][0]["id"] == 1
    assert rule["fullDescription"]["text"] == "Two instructions cannot both be followed."


def test_every_documented_code_has_a_meaning_for_sarif():
    docs = Path(__file__).parents[2] / "docs"
    tables = "".join((docs / name).read_text(encoding="utf-8") for name in ("check.md", "mentions.md"))
    first_cells = " ".join(re.findall(r"(?m)^\|([^|]*)\|", tables))
    assert set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", first_cells)) == set(MEANINGS)


@pytest.mark.parametrize(
    "comments",
    [
        "<!-- stillgood-ignore stale-path -->\n\n",
        "<!--  stillgood-ignore Stale-Path  -->\r\n",
        "<!-- stillgood-ignore stale-path -->\n<!-- stillgood-ignore stale-symbol -->\n",
    ],
)
def test_an_ignore_comment_reaches_the_next_line_of_text_only(comments):
    line = comments.count("\n") + 1
    found = [Finding("stale-path", "error", "CLAUDE.md", number, "a.py", "") for number in (line, line + 1)]
    assert without_ignored(found, lambda _: comments + STALE * 2) == found[1:]
