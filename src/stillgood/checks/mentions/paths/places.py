"""Where a relative path may start from."""

from collections.abc import Sequence

from stillgood.checks.mentions.paths.claims import Form, PathClaim
from stillgood.checks.mentions.paths.index import MAX_MATCHES, PathIndex
from stillgood.checks.mentions.paths.shapes import has_extension
from stillgood.checks.mentions.prose import Line
from stillgood.checks.mentions.source import Source
from stillgood.model import paths


class Places:
    """The folders that one document's paths may start from, likeliest first."""

    def __init__(self, source: Source, claims: Sequence[PathClaim], present: PathIndex) -> None:
        self._present = present
        self.own_folder = source.path.rpartition("/")[0]
        own = [self.own_folder] if self.own_folder in present.folders else []
        self._usual = list(dict.fromkeys([source.folder, *own, *_above(source.folder)]))
        self._named_on: dict[Line, list[str]] = {}
        for claim in claims:
            if claim.form not in (Form.LINK, Form.PROGRAM, Form.ARGUMENT) and not has_extension(claim.path):
                self._named_on.setdefault(claim.mention.line, self._folders_meant_by(claim))

    def bases(self, claim: PathClaim) -> list[str]:
        if claim.path.startswith("/"):
            return list(dict.fromkeys(["", *self._usual]))
        if claim.form is Form.LINK:
            return list(dict.fromkeys([self.own_folder, *self._usual]))
        line = claim.mention.line
        if claim.directory:
            return [paths.join(base, claim.directory) for base in self._usual] + self._usual
        if claim.form is Form.DIAGRAM and line.parent in self._named_on and line.parent.fence == line.fence:
            return self.listed_under(line) or self._usual
        return list(dict.fromkeys([*self.listed_under(line), *self._usual]))

    def candidates(self, claim: PathClaim) -> list[str]:
        return [paths.join(base, claim.path.lstrip("/")) for base in self.bases(claim)]

    def listed_under(self, line: Line) -> list[str]:
        """The folder that the nearest heading, outer item or branch names. Several if that is ambiguous."""
        return next((self._named_on[above] for above in line.ancestors() if above in self._named_on), [])

    def _folders_meant_by(self, claim: PathClaim) -> list[str]:
        line, candidates = claim.mention.line, self.candidates(claim)
        if existing := [each for each in candidates if each in self._present.folders]:
            return existing[:1]
        if claim.form is Form.DIAGRAM and line.parent and line.parent.fence and line.parent in self._named_on:
            return candidates[:MAX_MATCHES]
        elsewhere = [each for each in self._present.ending_with(paths.normal(claim.path).lstrip("/"))]
        # An unknown name at the top of a diagram is usually the project's own.
        return (
            [*elsewhere, *self._usual[:1], *candidates[:1]]
            if claim.form is Form.DIAGRAM
            else (elsewhere or candidates[:1])
        )


def _above(folder: str) -> list[str]:
    parts = folder.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]
