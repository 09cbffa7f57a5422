"""Looking at what an import did."""


def imported(project):
    """The records by title."""
    return {record["title"]: record for record in project.json("list")}


def recalled(project, *query):
    return [hit["text"] for hit in project.json("recall", *query)]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_all(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def commit_on(project, day, files=None):
    project.write(files or {})
    project.git("add", "-A")
    done = project.call("git", "commit", "-qm", day, env={"GIT_COMMITTER_DATE": f"{day}T12:00:00Z"})
    assert done.returncode == 0, done.stderr


# Made up, and joined here so that no scanner takes this file for a leak.
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
