"""What `check` and `recover` read: instructions, manifests, comments, the baseline and handoffs."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fuzz import target
from stillgood.checks.contradictions.conflicts import conflicts
from stillgood.checks.contradictions.refuted import refuted_choices
from stillgood.checks.contradictions.usage import Usage
from stillgood.checks.deliberate_comments import remarks_in
from stillgood.checks.mentions.commands.invocations import invocations
from stillgood.checks.mentions.document import read_document
from stillgood.checks.mentions.paths.claims import path_claims
from stillgood.checks.mentions.source import Source
from stillgood.checks.mentions.stale import stale_mentions
from stillgood.checks.triage.baseline import read_baseline, write_baseline
from stillgood.checks.triage.ignores import without_ignored
from stillgood.records.claims.reading import claims_in
from stillgood.repo.inventory import Inventory
from stillgood.repo.layout import require_repository
from stillgood.repo.manifests.formats import read_manifest
from stillgood.repo.trailers import tasks_in, trailers_for

_INSTRUCTIONS = (
    "# Stack\n\n- **react** 16 and `pg`\n- We use MySQL. Always use tabs.\n\nNever use tabs. @docs/a.md\n",
    "## In `src/`:\n- `a.py:3` has `PriceList`, see [b](../b%20c.md#x) <!-- stillgood-ignore stale-path -->",
    '```sh\n$ cd web && A=1 npm run "x" <name>\npip install .[dev]; python -m a.b; make -C src b\n```\n',
    "```\nshop/\n├── src/\n│   └── a.py  # the app\n```\n| File | Use |\n|--|--|\n| `src/*.py` | removed |",
)
_MANIFESTS = {
    "package.json": '{"packageManager": "pnpm@9", "scripts": {"a": "b"}, "dependencies": {"pg": "^8"}}',
    "deno.jsonc": '{"tasks": {"a": "b", /* c */}, "imports": {"hono": "npm:hono"}} // d',
    "composer.json": '{"require": {"php": "^8", "a/b": "1"}}',
    "pyproject.toml": '[project]\ndependencies = ["a[b]>=1"]\n[tool.poetry.group.c.dependencies]\nd = "1"',
    "Pipfile": '[packages]\nrich = {version = "*"}',
    "requirements.txt": "-r a.txt\nruff==0.5 # lint",
    "Cargo.toml": '[package]\nrust-version = "1"\n[target.a.dependencies]\nb = "1"',
    "mise.toml": '[tools]\nnode = "20"\n[tasks.a]\nalias = ["b"]',
    "mise-tasks/b.sh": '#MISE alias="c"',
    "Makefile": "A = b c\ninclude d.mk\n$(A) e-%: f \\\n g\n\th",
    "justfile": "alias a := b\nmod c\nimport 'd'\nb *e:\n  f",
    "Taskfile.yml": "includes:\n  a: {flatten: true}\ntasks:\n  b: &c\n    aliases: [d]\n  e: *c",
    "go.mod": "go 1.22\nrequire a.io/b v1.2.0",
    "Gemfile": "ruby '3'\ngem 'pg', '~> 1'",
    "build.gradle": 'implementation("a.b:c:1")',
    "pom.xml": "<dependency><artifactId>a</artifactId>",
    "a.csproj": '<PackageReference Include="A" Version="8" />',
    "mix.exs": '{:ecto, "~> 3"},',
    "pubspec.yaml": "dependencies:\n  http: ^1.2.0",
    "Package.swift": '.package(url: "https://a.io/b/c.git", from: "2")',
    ".pre-commit-config.yaml": "- id: ruff",
    ".tool-versions": "nodejs 20.1",
}
_COMMENTS = {
    "a.py": "try:\n    f()  # on purpose, as it rains\nexcept E:\n    # Deliberately lost. Why.\n    pass\n",
    "a.ts": "/**\n * Rounds down. This is deliberate.\n */\nfunction f() {\n  // by design, slow\n}\n",
    "a.yml": "a: 1\n# Pinned on purpose\nb: 2\n",
    "a.html": "<!-- intentionally hidden from robots -->\n<p>a</p>\n",
}


def _text(data: bytes) -> str:
    """As the product hands it on: a file with a NUL in it is refused as binary."""
    return data.decode("utf-8", "replace").replace("\0", "")


def _named_seeds(files: dict[str, str]) -> list[str]:
    """The first line names the file, and so chooses the parser."""
    return [f"{name}\n{text}" for name, text in files.items()]


@cache
def _repository() -> tuple[Inventory, TemporaryDirectory[str]]:
    folder = TemporaryDirectory()
    for name, text in {**_MANIFESTS, "src/a.py": "class PriceList: ..."}.items():
        Path(folder.name, name).parent.mkdir(exist_ok=True)
        Path(folder.name, name).write_text(text, encoding="utf-8")
    subprocess.run(["git", "init", "--quiet", folder.name], check=True)
    return Inventory(require_repository(folder.name)), folder


@target(*_INSTRUCTIONS)
def a_mention_is_where_it_is_said_to_be(data: bytes) -> None:
    document = read_document(Source("CLAUDE.md", _text(data)))
    claims = path_claims(document, invocations(document))
    for mention in (*document.spans, *(claim.mention for claim in claims)):
        assert mention.line.text.startswith(mention.text, mention.start)


@target(*_INSTRUCTIONS)
def findings_lie_within_the_file(data: bytes) -> None:
    inventory, source = _repository()[0], Source("CLAUDE.md", _text(data))
    usage, documents = Usage(inventory), [read_document(source)]
    contradictions = [*conflicts(usage, documents), *refuted_choices(usage, documents)]
    found = stale_mentions(inventory, [source]) + contradictions
    for finding in without_ignored(found, lambda _: source.text):
        assert 1 <= finding.line <= source.text.count("\n") + 1


@target(*_named_seeds(_MANIFESTS))
def manifests(data: bytes) -> None:
    name, _, text = _text(data).partition("\n")
    if manifest := read_manifest(name, text):
        assert all(isinstance(script, str) for script in manifest.scripts)
        for requirement in (*manifest.dependencies, *manifest.tools):
            assert 1 <= requirement.line <= text.count("\n") + text.count("\r") + 1


@target(*_named_seeds(_COMMENTS))
def deliberate_comments(data: bytes) -> None:
    name, _, text = _text(data).partition("\n")
    for remark in remarks_in(name, text):
        assert remark.text
        assert 1 <= remark.line <= text.count("\n") + 1


@target('{"path": "CLAUDE.md", "code": "stale-path", "mention": "\\u00e9.py"}\r\n\n')
def the_baseline_survives_a_round_trip(data: bytes) -> None:
    entries = read_baseline("baseline.jsonl", _text(data))
    assert read_baseline("baseline.jsonl", write_baseline(entries)) == entries


@target("Add a cart\n\nTask: shop\n> Task-Step: 1.1, 1.2\r\n")
def trailers_survive_a_round_trip(data: bytes) -> None:
    named = tasks_in(_text(data))
    trailers = (trailer for task, steps in named.items() for trailer in trailers_for(task, steps))
    assert tasks_in("\n".join(["Subject", *trailers])) == named


@target(
    "## State\n\nBranch: `a` at 87da4f0, working tree clean\n\n## Files changed\n- `a.py` (new), b/c.ts:3",
    "## Completed\n- Commit `87da4f0`: removed a.py; did not touch b.py\n\n**Next steps:**\n1. [ ] Test",
    "## Tests\n| Check | Result |\n|--|--|\n| `a \\| b` | ✅ |\n\n`c`\nResult: fails\n```\n$ d\nOK\n```",
)
def handoff_claims(data: bytes) -> None:
    text = _text(data)
    for claim in claims_in(text):
        assert 1 <= claim.line <= text.count("\n") + 1
        assert claim.result in ("", "pass", "fail")
