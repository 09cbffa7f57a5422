import pytest
from manual.pages import blocks_of
from support.needs import ROOT

from stillgood.app.config import load_config
from stillgood.repo.layout import Repository


@pytest.fixture
def loaded(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / ".stillgood").mkdir(exist_ok=True)
        (tmp_path / ".stillgood/config.toml").write_bytes(text.encode(encoding))
        return load_config(Repository(str(tmp_path), str(tmp_path / ".git")))

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_example_as_people_save_it(loaded, encoding):
    (example,) = blocks_of(ROOT / "docs/config.md", "toml")
    config = loaded(example.replace("budget", "Budget").replace("\n", "\r\n"), encoding)
    assert (config.budget, config.journal_mb, config.decisions, config.problem) == (
        3000,
        150,
        "handbook/why",
        "",
    )


def test_a_path_is_kept_relative_with_slashes(loaded, tmp_path):
    for path in (".\\docs\\why\\", tmp_path / "docs/why"):
        assert loaded(f"decisions = '{path}'").decisions == "docs/why"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("budget = 24", "budget is 24. Give a whole number from 25"),
        ("budget = true", "budget is True"),
        ("budget = 1_000_001", "budget is 1000001"),
        ("budget = 0x" + "f" * 5000, "budget is too large"),
        ("decisions = '../other'", "inside the repository"),
        ("decisions = '..\\other'", "inside the repository"),
        ('decisions = "a\\u0000"', "inside the repository"),
        ("bugdet = 100", "unknown setting 'bugdet'. This version has budget, journal_mb"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_and_leaves_the_other_settings(loaded, line, named):
    config = loaded(f"{line}\njournal_mb = 7\n")
    assert named in config.problem
    assert (config.budget, config.decisions, config.journal_mb) == (2000, "", 7)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("budget: 100", "not valid TOML: Expected '=' after a key"),
        ("\nbudget =\xa0100", r"(at line 2, column 9). Correct 'budget =\xa0100'."),
        ("budget = " + "9" * 5000, "not valid TOML"),
        ("budget = " + "[" * 5000, "not valid TOML"),
        ("a." * 500_000 + "a = 1", "limit of 8000 characters"),
        ("budget = 100\nBudget = 200", "budget is set twice"),
    ],
    ids=lambda text: text[:12],
)
def test_an_unreadable_file_is_named(loaded, text, named):
    assert named in loaded(text).problem
