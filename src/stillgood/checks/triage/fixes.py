"""Writing the new names that git proves in place of the old."""

import re
from collections.abc import Iterable
from itertools import groupby

from stillgood.model import paths
from stillgood.model.findings import Finding
from stillgood.repo.layout import Repository
from stillgood.system.files import Document


def apply_renames(repository: Repository, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that were fixed."""
    proven = sorted((each for each in findings if each.proven), key=lambda each: (each.path, each.line))
    fixed = []
    for path, in_file in groupby(proven, lambda each: each.path):
        if paths.is_absolute(path) or not repository.contains(path):
            continue
        document = Document(repository.absolute(path), path)
        lines = document.text.split("\n")
        writable = (each for each in in_file if document.can_hold(each.suggestion))
        for number, on_line in groupby(writable, lambda each: each.line):
            lines[number - 1], done = _renamed(lines[number - 1], {each.mention: each for each in on_line})
            fixed += done
        if (text := "\n".join(lines)) != document.text:
            document.save(text)
    return fixed


def _renamed(line: str, by_mention: dict[str, Finding]) -> tuple[str, list[Finding]]:
    """In one pass, so that no new name is renamed in its turn; and never inside a longer path."""
    names = "|".join(map(re.escape, by_mention))
    token = re.compile(rf"(?<![\w./\\-])(?:{names})(?![\w/\\-]|\.\w)", re.ASCII)
    done = [by_mention[name] for name in dict.fromkeys(token.findall(line))]
    return token.sub(lambda found: by_mention[found[0]].suggestion, line), done
