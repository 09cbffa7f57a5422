"""The public surface as lines of text, each a promise that later releases keep."""

from pathlib import Path

RECORDED = Path(__file__).resolve().parents[1] / "surface" / "recorded"
_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def shape(value, path):
    """The path and type of everything in a JSON value."""
    yield f"{path}: {_TYPES.get(type(value), 'null')}"
    if isinstance(value, dict):
        for name, member in value.items():
            yield from shape(member, f"{path.removesuffix('.')}.{name}")
    elif isinstance(value, list):
        for member in value:
            yield from shape(member, f"{path}[]")


def recorded(name, folder=RECORDED):
    path = folder / f"{name}.txt"
    return set(path.read_text("utf-8").splitlines() if path.exists() else ())


def hold(name, promises, recording, folder=RECORDED):
    """Recording only ever adds, so a promise cannot be dropped by accident."""
    before, now = recorded(name, folder), set(promises)
    assert before <= now, (
        f"These are public, and were removed or changed. Put them back. If one was only loosened, as when an "
        f"option stops being required, delete its line from {name}.txt.\n{_listed(before - now)}"
    )
    if recording:
        (folder / f"{name}.txt").write_text(_listed(now), "utf-8", newline="\n")
    else:
        assert now <= before, (
            f"These are new, and will be public for good. If that is meant, run `python3 dev.py record`.\n"
            f"{_listed(now - before)}"
        )


def _listed(lines):
    return "".join(f"{line}\n" for line in sorted(lines))
