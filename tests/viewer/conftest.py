import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.needs import need
from support.project import Project
from viewer.serving import Served
from viewer.story import tell_story

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    """The story, for tests that change nothing."""
    return tell_story(tmp_path_factory.mktemp("story"))


@pytest.fixture(scope="session")
def shown(told):
    with Served(told) as served:
        yield served


@pytest.fixture
def story(told, tmp_path):
    """A copy of the story to change."""
    for folder in (told.root, told.home):
        shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("cache"))
    return Project(tmp_path / told.root.name, tmp_path / told.home.name)


@pytest.fixture
def serve():
    with ExitStack() as running:
        yield lambda *arguments, **options: running.enter_context(Served(*arguments, **options))


# Playwright leaves an event loop running, which must be gone before other modules' tests start theirs.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program, "chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def browse(browser):
    """Opens a viewer in a new tab. A console error or a request to anywhere else fails the test."""
    context = browser.new_context()
    context.set_default_timeout(30_000)
    complaints, origins = [], []

    def complain(message):
        # Chromium logs the status of any page that reports a refusal or a missing record.
        is_refusal = "status of 40" in message.text and "/static/" not in message.location["url"]
        if message.type in ("error", "warning") and not (is_refusal and message.page.is_refusal_expected):
            complaints.append(message.text)

    def open_tab(served):
        origins.append(served.origin + "/")
        page = context.new_page()
        page.is_refusal_expected = False
        page.on("console", complain)
        page.on("pageerror", complaints.append)
        page.on("request", lambda sent: sent.url.startswith(tuple(origins)) or complaints.append(sent.url))
        page.goto(served.address)
        return page

    yield open_tab
    found = list(complaints)
    context.close()
    assert found == []


@pytest.fixture(scope="session")
def axe():
    folder = os.environ.get("AXE_DIR")
    need(folder, "AXE_DIR, where `npm install --prefix $AXE_DIR axe-core` was run")
    return Path(folder, "node_modules/axe-core/axe.min.js").read_text("utf-8")
