"""What has been installed for this user, so that it can be undone.

It notes only which files and containers we created. A copy of the settings would also copy
whatever keys they hold.
"""

import json
import os

from stillgood.model.errors import BadFileError
from stillgood.system import files
from stillgood.system.folders import user_data

FORMAT = 1


class Ledger:
    def __init__(self) -> None:
        self._path = os.path.join(user_data(), "installed.json")
        try:
            stored = json.loads(files.read(self._path) or "{}")
            if stored.get("format", FORMAT) > FORMAT:
                raise BadFileError(self._path, "written by a newer stillgood", "Upgrade stillgood.")
            self.repositories: set[str] = set(stored.get("repositories", ()))
            self.created: dict[str, set[tuple[str, ...]]] = {
                file: set(map(tuple, keys)) for file, keys in stored.get("created", {}).items()
            }
        except (ValueError, TypeError, AttributeError):
            # Without it, uninstalling merely leaves a few empty containers behind.
            self.repositories, self.created = set(), {}

    def save(self) -> None:
        created = {file: sorted(keys) for file, keys in self.created.items() if keys}
        if created or self.repositories:
            content = {"format": FORMAT, "repositories": sorted(self.repositories), "created": created}
            files.write(self._path, json.dumps(content, indent=2) + "\n")
        else:
            files.remove(self._path)
