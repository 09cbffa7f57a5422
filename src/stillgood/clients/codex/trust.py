"""Whether the user has let Codex run our hooks. It skips the others without a word."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from stillgood.clients.payloads import object_at, objects_at, text_at
from stillgood.clients.protocols import Site
from stillgood.clients.settings_files import json_in, unloadable
from stillgood.system import files


def obstacles_in(config_file: str, hooks_file: str, site: Site) -> list[str]:
    try:
        config = tomllib.loads((files.read(config_file) or "").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        return [f"{config_file} is not valid TOML ({error}). Correct it."]
    found = list(unloadable("Codex", hooks_file))
    if object_at(config, "features").get("hooks") is False:
        found.append(f"{config_file} sets features.hooks to false. Remove that setting.")
    projects = object_at(config, "projects")
    levels = [text_at(projects.get(root), "trust_level") for root in (site.root, site.main_root)]
    if site.is_team and "trusted" not in levels:
        found.append("Codex does not trust this project yet. Start `codex` here and choose to trust it.")
    if waiting := list(_unapproved(hooks_file, object_at(object_at(config, "hooks"), "state"))):
        found.append(
            f"Codex skips the hooks for {', '.join(waiting)} until you trust them. "
            "Start `codex`, type /hooks and approve those that run stillgood-hook."
        )
    return found


def _unapproved(hooks_file: str, states: dict[str, Any]) -> Iterator[str]:
    hooks = object_at(json_in(hooks_file), "hooks")
    spellings = (hooks_file, os.path.realpath(hooks_file))
    for event in hooks:
        label = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for number, group in enumerate(objects_at(hooks, event)):
            for index, handler in enumerate(objects_at(group, "hooks")):
                if "stillgood-hook" in text_at(handler, "command") and not any(
                    state.get("trusted_hash") == _hash(label, group, handler) and state.get("enabled", True)
                    for state in (object_at(states, f"{file}:{label}:{number}:{index}") for file in spellings)
                ):
                    yield event


def _hash(label: str, group: dict[str, Any], handler: dict[str, Any]) -> str:
    """What Codex stores on approval, so that a hook changed since then is noticed too."""
    identity = {"event_name": label, **group, "hooks": [{"async": False, **handler}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
