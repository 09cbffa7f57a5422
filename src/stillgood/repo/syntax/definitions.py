"""The name that a definition gives."""

import re

from ast_grep_py import SgNode

from stillgood.repo.syntax.code import dotted
from stillgood.repo.syntax.languages import kinds

DECORATORS = kinds("decorator attribute_item")
FUNCTIONS = kinds(
    """function_definition function_declaration generator_function_declaration function_expression
    generator_function function_item arrow_function method method_declaration method_definition
    singleton_method constructor_declaration init_declaration accessor_declaration computed_property lambda
    lambda_expression lambda_literal func_literal anonymous_function"""
)

_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_BARE_NAMES = kinds("simple_identifier type_identifier variable_declaration name")
_NAME = re.compile(r"[\w$#~@-]+[?!=]?(?:\.[\w$#~]+)*|(?:\w+\.)*operator\W+")
_TYPE_ARGUMENTS = re.compile(r"<[\w\s,.'&*]*>")
_RECEIVERS = re.compile(r"^(?:(?:module\.)?exports\.|this\.|self\.)|prototype\.")


def name_of(node: SgNode) -> str:
    """Dotted if the definition names its owner, as `A::f` does; empty if it defines no plain name."""
    if node.kind().endswith("_specifier") and not node.field("body"):
        return ""  # `struct point p;` only uses the type
    name = _plain(_name_node(node))
    if name and (receiver := node.field("receiver")) and (owner := receiver.find(kind="type_identifier")):
        return f"{owner.text()}.{name}"
    return name


def holds_a_function(variable: SgNode) -> bool:
    value = variable.field("value") or variable.field("right")
    if value is None:
        return False
    # One level down, for wrappers such as `useCallback(() => ...)` and for Go's list of values.
    arguments = value.field("arguments") or (value if value.kind() == "expression_list" else None)
    return any(node.kind() in FUNCTIONS for node in (value, *(arguments.children() if arguments else ())))


def _name_node(node: SgNode) -> SgNode | None:
    if node.kind() == "impl_item":
        return node.field("type")
    name = next((found for field in _NAME_FIELDS if (found := node.field(field))), None)
    if name is None and node.kind() != "function_expression":
        name = next((child for child in node.children() if child.kind() in _BARE_NAMES), None)
    # C wraps the name in its pointers and parameters, Kotlin in its type.
    while name and name.kind().endswith(("_declarator", "variable_declaration")):
        name = name.field("declarator") or next(iter(name.named_children()), None)
    return name


def _plain(name: SgNode | None) -> str:
    text = name.text() if name else ""
    if len(text) > 200:
        return ""
    text = _TYPE_ARGUMENTS.sub("", dotted(text))
    text = _RECEIVERS.sub("", text.strip("'\"`").removeprefix("$"))
    return text if _NAME.fullmatch(text) else ""
