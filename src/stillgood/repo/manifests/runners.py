"""The targets of make, just, Task and mise."""

import re

from stillgood.repo.manifests.manifest import Locator, Manifest, parse_toml, strings, table

_MAX_RULE = 2000
_SPENT = "\0"
_MAKE_VARIABLE = re.compile(r"^(?:export |override )?(\w++)[ \t]*+[:?+]{0,2}=(.*)", re.MULTILINE)
_MAKE_REFERENCE = re.compile(r"\$[({](\w++)[)}]")
_MAKE_CALL = re.compile(r"\$[({].*[)}]|%")
_MAKE_RULE = re.compile(r"^(?![\t#])([^:=#\n]++)::?+(?!=)", re.MULTILINE)
_MAKE_INCLUDE = re.compile(r"^ *+[-s]?include[ \t]++(?!.*(?:env|\.d\b))([^#\n]++)", re.MULTILINE)

_JUST_RECIPE = re.compile(r"^(?:alias ++([\w-]++)|@?([\w-]++)[^:\n]*+:(?!=))", re.MULTILINE)
_JUST_MODULE = re.compile(r"^mod\?? ++([\w-]++)", re.MULTILINE)
_JUST_IMPORT = re.compile(r"""^import\?? ++["']([^"'\n]++)""", re.MULTILINE)

MISE_TASK_FILE = re.compile(r"(?:^|/)\.?mise[-/]tasks/(.+)")


def read_makefile(path: str, text: str) -> Manifest:
    text = text.replace("\\\n", " ")
    variables: dict[str, list[str]] = {}
    for name, value in _MAKE_VARIABLE.findall(text):
        variables.setdefault(name, []).append(value)
    # A variable is expanded once in the whole file: its second use would add no new target.
    rules = (
        _MAKE_REFERENCE.sub(lambda found: " ".join(variables.pop(found[1], [_SPENT])), rule)[:_MAX_RULE]
        for rule in _MAKE_RULE.findall(text)
    )
    targets = (target for rule in rules for target in _MAKE_CALL.sub("*", rule).split())
    named = dict.fromkeys(target for target in targets if not target.startswith(".") and _SPENT not in target)
    included = " ".join(_MAKE_INCLUDE.findall(text)).split()
    return Manifest(path, "make", scripts=tuple(named), includes=tuple(included))


def read_justfile(path: str, text: str) -> Manifest:
    recipes = (alias or recipe for alias, recipe in _JUST_RECIPE.findall(text))
    modules = (f"{module}*" for module in _JUST_MODULE.findall(text))
    return Manifest(path, "just", scripts=(*recipes, *modules), includes=tuple(_JUST_IMPORT.findall(text)))


def read_taskfile(path: str, text: str) -> Manifest:
    import yaml

    try:
        data = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
    names = [name for entry in table(data, "tasks").items() for name in _with_aliases(*entry)]
    for namespace, included in table(data, "includes").items():
        flat = table(included).get("flatten") == "true"
        names += ["*"] if flat else [f"{name}*" for name in _with_aliases(namespace, included)]
    return Manifest(path, "task", scripts=tuple(names))


def read_mise(path: str, text: str) -> Manifest:
    data = parse_toml(text)
    return Manifest(
        path,
        "mise",
        tools=Locator(path, text).requirements(table(data, "tools")),
        scripts=tuple(name for entry in table(data, "tasks").items() for name in _with_aliases(*entry)),
        includes=tuple(strings(table(data, "task_config").get("includes"))),
    )


def read_mise_task(path: str, text: str) -> Manifest:
    """A script in a task folder is a task, named after its place there."""
    name = MISE_TASK_FILE.findall(path)[0].removesuffix("/_default").replace("/", ":")
    aliases = re.findall(r'MISE alias(?:es)? *+= *+\[?"([^"\n]++)', text)
    return Manifest(path, "mise", scripts=tuple(dict.fromkeys((name.partition(".")[0], name, *aliases))))


def _with_aliases(name: str, task: object) -> list[str]:
    return strings(name, table(task).get("alias"), table(task).get("aliases"))
