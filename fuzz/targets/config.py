"""The repository's config."""

import tempfile

from fuzz import target
from stillgood.app.config import SETTINGS, parse_config
from stillgood.repo.layout import Repository

_NOWHERE = f"{tempfile.gettempdir()}/no-such-repository"


@target(
    "budget = 2000\njournal_mb = 0x96 # cap\ndecisions = \"docs/why\"\nAllowed_Signers = 'keys\\ssh'\n",
    'decisions = "a/../../b"\nbudget = [1, {a.b = 2026-01-01}]\n[hub]\nurl = """x"""\n',
)
def only_sound_values_are_taken(data: bytes) -> None:
    repository = Repository(_NOWHERE, f"{_NOWHERE}/.git")
    config = parse_config(data.decode("utf-8", "replace"), repository)
    for name, setting in SETTINGS.items():
        value = getattr(config, name)
        assert setting.read(value, repository) == value
    assert len(config.problem) < 500
