"""How to add one of our optional extras to the installation that is running."""

import os
import re
import sys


def how_to_install(extra: str) -> str:
    """Advice without its full stop.

    The command names the extra's libraries and never stillgood itself: on an index that name may be a
    stranger's, and the folder or wheel that this came from may be gone.
    """
    from importlib import metadata

    try:
        ours = metadata.distribution("stillgood")
    except metadata.PackageNotFoundError:
        return f'Install the `{extra}` extra, in a clone of stillgood: pip install ".[{extra}]"'
    requirements = (each.partition(";") for each in ours.requires or ())
    libraries = [name.strip() for name, _, marker in requirements if extra in re.findall(r"\w+", marker)]
    words = [*_installer((ours.read_text("INSTALLER") or "").strip()), *libraries]
    return f"Install the `{extra}` extra with `{' '.join(map(_quoted, words))}`"


def _installer(name: str) -> list[str]:
    if os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json")):
        return ["pipx", "inject", os.path.basename(sys.prefix)]
    if name == "uv":  # its environments have no pip
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]


def _quoted(word: str) -> str:
    """Double quotes are the ones that sh, cmd and PowerShell all read."""
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'
