"""Everything that a set of texts mentions and the repository does not have."""

from collections.abc import Sequence
from itertools import chain

from stillgood.checks.mentions.commands.extras import absent_extras
from stillgood.checks.mentions.commands.invocations import invocations
from stillgood.checks.mentions.commands.modules import absent_modules
from stillgood.checks.mentions.commands.scripts import absent_scripts
from stillgood.checks.mentions.dependencies import absent_dependencies
from stillgood.checks.mentions.document import read_document
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import findings
from stillgood.checks.mentions.paths.check import absent_paths
from stillgood.checks.mentions.paths.claims import path_claims
from stillgood.checks.mentions.source import Source
from stillgood.checks.mentions.symbols import absent_symbols
from stillgood.checks.mentions.versions import absent_versions
from stillgood.model.findings import SEVERITIES, Finding
from stillgood.repo.inventory import Inventory


def stale_mentions(inventory: Inventory, sources: Sequence[Source]) -> list[Finding]:
    """In order of file and line. Pass all sources at once: they share each pass over code and history."""
    facts = Facts(inventory)
    documents = [read_document(source) for source in sources]
    commands_by_document = [list(invocations(document)) for document in documents]
    commands = list(chain.from_iterable(commands_by_document))
    absences = chain(
        absent_paths(facts, list(map(path_claims, documents, commands_by_document))),
        absent_scripts(facts, commands),
        absent_extras(facts, commands),
        absent_modules(facts, commands),
        absent_dependencies(facts, documents, commands),
        absent_symbols(facts, documents),
        absent_versions(facts, documents),
    )
    # One piece of text may be read in two ways, as a symbol and a dependency, say. The surer one stays.
    surest: dict[tuple[str, int, str], Finding] = {}
    for finding in sorted(findings(absences), key=lambda each: SEVERITIES.index(each.severity)):
        place = (finding.path, finding.line, finding.mention.lower())
        kept = surest.setdefault(place, finding)
        if kept.proven and not finding.proven:  # `--fix` would rewrite the old name in "we moved from" too
            surest[place] = kept._replace(proven=False)
    return [surest[place] for place in sorted(surest)]
