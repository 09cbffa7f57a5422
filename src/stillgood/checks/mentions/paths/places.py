"""Where a relative path may start from."""

from collections.abc import Sequence

from stillgood.checks.mentions.paths.claims import Form, PathClaim
from stillgood.checks.mentions.paths.index import MAX_MATCHES, PathIndex
from stillgood.checks.mentions.paths.shapes import MAX_PATH, has_extension
from stillgood.checks.mentions.prose import Line, indent_of
from stillgood.checks.mentions.source import Source
from stillgood.model import paths


class Places:
    """The folders that one document's paths may start from, likeliest first."""

    def __init__(self, source: Source, claims: Sequence[PathClaim], present: PathIndex) -> None:
        self._present = present
        self._own_folder = source.path.rpartition("/")[0]
        own = [self._own_folder] if self._own_folder in present.folders else []
        self._usual = list(dict.fromkeys([source.folder, *own, *_above(source.folder)]))
        self._with_children = {claim.mention.line.parent for claim in claims}
        self._named_on: dict[Line, list[str]] = {}
        for claim in claims:
            if claim.form not in (Form.LINK, Form.PROGRAM, Form.ARGUMENT) and not has_extension(claim.path):
                meant = [each for each in self._folders_meant_by(claim) if len(each) <= MAX_PATH]
                self._named_on.setdefault(claim.mention.line, meant)

    def bases(self, claim: PathClaim) -> list[str]:
        if claim.path.startswith("/"):
            return list(dict.fromkeys(["", *self._usual]))
        if claim.form is Form.LINK:
            return list(dict.fromkeys([self._own_folder, *self._usual]))
        line = claim.mention.line
        if claim.directory:
            return [paths.join(base, claim.directory) for base in self._usual] + self._usual
        if claim.form is Form.DIAGRAM and self._is_on_a_branch(line):
            return self.listed_under(line)
        return list(dict.fromkeys([*self.listed_under(line), *self._usual]))

    def candidates(self, claim: PathClaim) -> list[str]:
        return [paths.join(base, claim.path.lstrip("/")) for base in self.bases(claim)]

    def listed_under(self, line: Line) -> list[str]:
        """The folder that the nearest heading, outer item or branch names. Several if that is ambiguous."""
        return next((self._named_on[above] for above in line.ancestors() if above in self._named_on), [])

    def is_root_of_diagram(self, line: Line) -> bool:
        return bool(line.fence) and line in self._with_children and not indent_of(line.text)

    def _is_on_a_branch(self, line: Line) -> bool:
        return line.parent is not None and line.parent.fence == line.fence and line.parent in self._named_on

    def _folders_meant_by(self, claim: PathClaim) -> list[str]:
        line, candidates = claim.mention.line, self.candidates(claim)
        if existing := [each for each in candidates if each in self._present.folders]:
            return existing[:1]
        if claim.form is Form.DIAGRAM and self._is_on_a_branch(line):
            return candidates[:MAX_MATCHES]
        elsewhere = self._present.ending_with(claim.tail)
        if claim.form is Form.DIAGRAM and "/" not in claim.tail:
            # An unknown name at the top of a diagram is usually the project's own.
            return [*elsewhere, self._usual[0], candidates[0]]
        return elsewhere or candidates[:MAX_MATCHES]


def _above(folder: str) -> list[str]:
    parts = folder.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]
