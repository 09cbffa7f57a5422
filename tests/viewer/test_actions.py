"""Every action and shortcut, in Chromium."""

from playwright.sync_api import expect
from viewer.story import CONSTRAINT, FIX, PROPOSAL, RULE, SESSION, record_titled

expect.set_options(timeout=30_000)


def open_record(page, served, title):
    record = record_titled(served.project, title)
    page.goto(f"{served.origin}/records/{record['id']}")
    return record


def press(page, key):
    """A key that leads to another page, whose scripts must have loaded before the next."""
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(
            page.get_by_role("link", name=name, exact=True)
        ).first.click()


def test_accept_edit_reject_supersede_and_forget(story, serve, browse):
    served = serve(story)
    page = browse(served)
    proposal = open_record(page, served, PROPOSAL)
    expect(page.locator("blockquote")).to_have_text(CONSTRAINT)
    click(page, "Open the session")
    expect(page.locator(":target")).to_contain_text(CONSTRAINT)
    page.go_back()
    press(page, "a")
    expect(page.get_by_role("status")).to_contain_text("Accepted")
    assert story.json("show", proposal["id"])["path"].startswith(".stillgood/records/")

    press(page, "e")
    page.get_by_label("Text").fill("Semicolons in CSV\n\nAlso in Zoë's 報告.")
    press(page, "Control+Enter")
    expect(page.locator("h1")).to_have_text("Semicolons in CSV")
    edited = story.json("show", proposal["id"])
    assert (edited["text"], edited["why"]) == ("Semicolons in CSV\n\nAlso in Zoë's 報告.", proposal["why"])

    click(page, "Deprecate")
    assert story.json("show", proposal["id"])["status"] == "deprecated"

    old = open_record(page, served, RULE)
    press(page, "s")
    page.get_by_label("Text").fill("Money is a Decimal")
    click(page, "Supersede")
    new = record_titled(story, "Money is a Decimal")
    assert (new["supersedes"], new["forbid"], new["enforced"]) == ([old["id"]], old["forbid"], True)
    assert new["anchors"] == old["anchors"]

    press(page, "x")
    click(page, "Keep it")
    assert (story.root / new["path"]).exists()
    press(page, "x")
    click(page, "Forget")
    assert not (story.root / new["path"]).exists()
    expect(page.locator("main")).to_contain_text("No copy was found in git's history")
    click(page, "Back to the records")
    expect(page.locator("#live")).not_to_contain_text("Money is a Decimal")


def test_an_edit_never_overwrites_a_change_on_disk(story, serve, browse):
    served = serve(story)
    page = browse(served)
    page.is_refusal_expected = True
    record = open_record(page, served, FIX)
    press(page, "e")
    typed = "\nMy wording </textarea>\n  indented"
    page.get_by_label("Text").fill(typed)
    theirs = story.read(record["path"]).replace("three times", "twice")
    story.write({record["path"]: theirs})
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("has changed since it was shown")
    expect(page.locator("#on-disk")).to_contain_text("Retry gateway calls twice")
    expect(page.get_by_label("Text")).to_have_value(typed)
    assert story.read(record["path"]) == theirs

    click(page, "Save")
    assert story.json("show", record["id"])["text"] == typed.strip()

    press(page, "e")
    page.get_by_label("Text").fill("Too late")
    (story.root / record["path"]).unlink()
    click(page, "Save")
    expect(page.get_by_label("Text")).to_have_value("Too late")
    assert not (story.root / record["path"]).exists()


def test_the_inbox_is_settled_by_keyboard_and_mouse(story, serve, browse):
    agent = {"env": {"AI_AGENT": "1"}}
    unwanted = story.note("fact", "The office closes on Fridays", **agent)
    twin = story.note("rule", "Run migrations with `make migrate`, never by hand.", **agent)
    story.note("rule", "Always use tabs for indentation")
    story.note("rule", "Never use tabs for indentation")
    served = serve(story)
    page = browse(served)
    page.goto(f"{served.origin}/review")

    def focus(text):
        page.locator("[data-item]", has_text=text).first.focus()

    page.keyboard.press("a")  # with no item in focus, nothing is accepted
    focus(PROPOSAL)
    press(page, "a")
    focus("office closes")
    press(page, "x")
    focus("Run migrations")
    press(page, "m")
    focus("tabs for indentation")
    press(page, "o")
    focus(FIX)
    page.keyboard.press("e")
    expect(page.get_by_label("New wording").locator("visible=true")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("Retry five times")
    press(page, "Control+Enter")
    click(page, "Deprecate it")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()

    records = {record["title"]: record for record in story.json("list")}
    assert records[PROPOSAL]["status"] == "accepted"
    assert records[unwanted["title"]]["status"] == records[twin["title"]]["status"] == "rejected"
    assert records["Retry five times"]["standing"] == "holds"
    assert sorted(r["status"] for title, r in records.items() if "tabs" in title) == [
        "accepted",
        "superseded",
    ]

    story.note("fact", "Staging is reset each night", **agent)
    expect(page.get_by_text("Staging is reset each night").first).to_be_visible()


def test_a_live_session_is_followed_and_can_be_forgotten(story, serve, browse):
    served = serve(story)
    page = browse(served)
    page.set_viewport_size({"width": 1100, "height": 500})
    page.goto(f"{served.origin}/sessions/{SESSION}")
    lost = page.locator(".compacted details").first
    expect(lost).to_contain_text(CONSTRAINT)
    expect(page.locator(".delivered", has_text="because the session started")).to_contain_text(
        "Money is whole"
    )
    lost.locator("summary").click()
    page.keyboard.press("f")

    story.session(SESSION).prompt("Now add a header row to the file")
    message = page.locator(".timeline > li", has_text="Now add a header row")
    expect(message).to_be_in_viewport()
    expect(lost).not_to_have_attribute("open", "")

    message.focus()
    press(page, "x")
    click(page, "Forget")
    assert b"header row" not in story.everything_written()
    page.goto(f"{served.origin}/sessions/{SESSION}")
    click(page, "Forget this session")
    click(page, "Forget")
    assert story.json("sessions") == []


def test_the_keyboard_reaches_everything(shown, browse):
    page = browse(shown)
    assert page.url == f"{shown.origin}/"
    for key, heading in {"i": "Review", "g": "Graph", "s": "Sessions", "t": "Tasks", "p": "Trends"}.items():
        page.keyboard.press("g")
        press(page, key)
        expect(page.locator("h1")).to_have_text(heading)

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next, previous item")
    page.keyboard.press("Escape")

    press(page, "/")
    expect(page.locator("#search")).to_be_focused()
    page.keyboard.type("gatew")
    expect(page.locator(".row")).to_have_count(2)
    page.get_by_label("Standing").select_option("changed")
    expect(page.locator(".row")).to_have_count(1)
    page.keyboard.press("Escape")
    page.keyboard.press("j")
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text(FIX)

    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.keyboard.press("T")
    page.reload()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_the_graph_leads_from_a_file_to_its_records(shown, browse):
    page = browse(shown)
    page.goto(f"{shown.origin}/graph")
    page.locator(".box", has_text="Queue jobs in PostgreSQL").hover()
    expect(page.locator(".box.near text")).to_have_text(
        ["Queue jobs in PostgreSQL", "Queue jobs in Redis", "jobs/queue.py"]
    )
    page.locator(".box", has_text="jobs/queue.py").click()
    expect(page.locator(".box")).to_have_count(3)
    page.locator(".box", has_text="Redis").click()
    click(page, "Open the record")
    expect(page.locator(".facts")).to_contain_text("Replaced byQueue jobs in PostgreSQL")


def test_the_board_gives_the_command_for_a_gate(shown, browse):
    page = browse(shown)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click(page, "The board")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "stillgood task approve new-gateway 1"
    page.get_by_role("link", name="Serve it").click()
    expect(page.locator(".board li")).to_have_count(2)


def test_deleting_a_line_of_the_instructions_asks_first(project, serve, browse):
    project.commit({"CLAUDE.md": "# Style\n\n- Always use tabs for indentation.\n- Be brief.\n"})
    project.note("rule", "Always use spaces for indentation.")
    served = serve(project)
    page = browse(served)
    page.goto(f"{served.origin}/review")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="delete CLAUDE.md:3").click()
    assert "tabs" in project.read("CLAUDE.md")
    page.once("dialog", lambda dialog: dialog.accept())
    click(page, "delete CLAUDE.md:3")
    assert project.read("CLAUDE.md") == "# Style\n\n- Be brief.\n"
