"""Every page in Chromium: accessible in light and dark, within a narrow window, and with text as text."""

import pytest
from support.project import Project
from viewer.story import FIX, PROPOSAL, SESSION, record_titled

SECTIONS = ("/", "/review", "/records", "/graph", "/sessions", "/tasks", "/trends")
MARKUP = "<script>window.ran=1</script><img src=x onerror=window.ran=1>\"'> [a](javascript:window.ran=1)"
# What a file, a branch or an id may be called.
NAME = "javascript:<svg onload=window.ran=1>\"'"
FOREIGN = """() => [
    ...document.querySelectorAll("main script, main img, [onload], [onerror]"),
    ...[...document.querySelectorAll("[href], [action]")].filter(
        (each) => !/^(\\/(?!\\/)|[?#])/.test(each.getAttribute("href") ?? each.getAttribute("action"))),
].map((each) => each.outerHTML)"""
OVERFLOW = """document.documentElement.scrollWidth <= innerWidth ? [] : [...document.querySelectorAll("main *")]
    .filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.cloneNode().outerHTML)"""


def serious_findings(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [
        (page.url, each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"])
        for each in serious
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_no_serious_accessibility_finding(shown, browse, axe, scheme, width):
    fix, proposal = (record_titled(shown.project, title)["id"] for title in (FIX, PROPOSAL))
    paths = [*SECTIONS, f"/sessions/{SESSION}", "/tasks/csv-export", f"/records/{proposal}"]
    paths += [f"/{action}/{fix}" for action in ("records", "supersede", "forget")]
    page = browse(shown)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    findings = []
    for path in paths:
        page.goto(shown.origin + path)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert page.evaluate(OVERFLOW) == [], path
        findings += serious_findings(page, axe)
    page.keyboard.press("?")
    assert findings + serious_findings(page, axe) == []


def test_an_empty_repository_says_how_to_begin(tmp_path, serve):
    served = serve(Project.create(tmp_path / "new", tmp_path / "home"))
    hints = (
        "Nothing needs you",
        "Nothing waits",
        "remember:",
        "--file",
        "stillgood init",
        "task new",
        "No records",
    )
    served.get("/review")
    for path, hint in zip(SECTIONS, hints, strict=True):
        assert hint in served.get(path).text


@pytest.fixture
def marked_up(tmp_path):
    """Markup and a script link in every field that is stored."""
    project = Project.create(tmp_path / NAME, tmp_path / "home", {f"{NAME}/a.py": f"a = {MARKUP!r}\n"}).init()
    project.git("checkout", "-qb", "<b>x</b>")
    agent = project.session(f"{NAME}/?#%")
    old = project.note("decision", f"Old {MARKUP}", "--why", MARKUP, "--file", f"{NAME}/a.py")
    project.note(
        "decision", f"New {MARKUP}", "--why", MARKUP, "--file", f"{NAME}/a.py", "--supersedes", old["id"]
    )
    project.note("rule", f"Rule `{MARKUP}` {'x' * 300}", "--forbid", "<script>", "--file", NAME)
    agent.start()
    agent.prompt(f"Said {MARKUP}")
    agent.read(f"{NAME}/a.py")
    agent.shell(f"pytest -k '{NAME[:-2]}'", f"FAILED {MARKUP}\n===== 1 failed in 0.1s =====", exit_code=1)
    agent.tool("TodoWrite", todos=[{"content": MARKUP, "status": "pending"}])
    agent.compact(f"Decisions:\n- Chose {MARKUP}")
    agent.stop(MARKUP)
    project.note("fact", f"Proposed {MARKUP}", "--why", MARKUP, "--quote", "Said", env={"AI_AGENT": "1"})
    step = f"## Milestone 1: {MARKUP}\n\n- Gate: HARD\n- Holds: `{NAME}`\n\n### Step 1.1: {MARKUP}\n\n"
    project.write(
        {
            "docs/tasks/t/tasks.md": f"# Tasks: {MARKUP}\n\n{step}- Files: `{NAME}`\n- Acceptance: {MARKUP}\n",
            ".stillgood/records/by-hand.md": f"---\nprovenance: |\n  {MARKUP}\nquote: |\n  {MARKUP}\n---\n{MARKUP}",
            f".stillgood/records/{NAME}.md": "---\nkind: <script>\n---\nUnreadable",
        }
    )
    project.commit({f"{NAME}/a.py": f"b = {MARKUP!r}\n"}, message=MARKUP)
    return project


def test_stored_text_stays_text(marked_up, serve, browse):
    served = serve(marked_up)
    page = browse(served)
    page.set_viewport_size({"width": 360, "height": 800})
    served.get("/review")
    paths = [*SECTIONS, "/tasks/t", f"/records?q={MARKUP}&file={NAME}", f"/graph?path={NAME}"]
    paths += [f"/records/{record['id']}" for record in marked_up.json("list")]
    paths += [f"/{action}/by-hand" for action in ("edit", "supersede", "forget")]
    page.goto(f"{served.origin}/sessions")
    paths.append(page.locator("[data-item]").get_attribute("href"))
    for path in paths:
        page.goto(served.origin + path)
        assert (page.evaluate(FOREIGN), page.evaluate("window.ran")) == ([], None), path
        assert page.evaluate(OVERFLOW) == [], path
        assert "?" in path or "<script>window.ran=1</script>" in page.locator("main").text_content(), path
