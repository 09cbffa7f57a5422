"""The punctuation that formatters add and remove without changing what the code does."""

from collections.abc import Callable

from stillgood.repo.syntax.languages import Language, kinds
from stillgood.repo.syntax.tree import Node

_GROUPS = kinds("parenthesized_expression parenthesized_type")
_OPERATIONS = kinds(
    """binary_operator boolean_operator comparison_operator not_operator unary_operator
    conditional_expression await binary_expression unary_expression ternary_expression await_expression
    as_expression satisfies_expression cast_expression type_cast_expression pointer_expression
    reference_expression range_expression update_expression unary_op_expression instanceof_expression
    prefix_unary_expression prefix_expression additive_expression multiplicative_expression
    comparison_expression equality_expression conjunction_expression disjunction_expression
    elvis_expression nil_coalescing_expression infix_expression sizeof_expression union_type
    intersection_type"""
)
# Parentheses around these never change how an expression is read.
_OPERANDS = kinds(
    """identifier integer float number string concatenated_string template_string true false none null call
    attribute subscript list dictionary set tuple list_comprehension dictionary_comprehension
    set_comprehension generator_expression array object jsx_element jsx_self_closing_element new_expression
    function_expression regex parenthesized_expression"""
)
_CHAINS = kinds("call_expression member_expression subscript_expression")
_SEQUENCES = kinds("sequence_expression comma_expression")
_TUPLES = kinds("tuple tuple_pattern tuple_expression tuple_type expression_list pattern_list subscript")
_TAKE_BARE_TUPLES = kinds(
    """assignment augmented_assignment for_statement for_in_clause return_statement delete_statement
    expression_statement yield interpolation"""
)
_LOOP_HEADS = kinds("for_statement for_clause c_style_for_statement")
_JUMPS = kinds("return_expression break_expression continue_expression")
_CLOSERS = kinds(") ] } > |")


def is_optional(leaf: Node, language: Language) -> bool:
    rule = _RULES.get(leaf.kind)
    return rule is not None and rule(leaf, language)


def needs_grouping(node: Node) -> bool:
    """Whether a node is an operation inside another.

    Each such node gets parentheses, whether or not the source has them. That makes `a * b + c` equal
    to `(a * b) + c` and unlike `a * (b + c)` without a table of precedence for each language.
    """
    if node.kind not in _OPERATIONS or len(node.parts) < 2:
        return False
    operand = _with_parentheses(node)
    outer = operand.parent
    if outer.kind not in _OPERATIONS:
        return False
    if outer.kind == "comparison_operator":
        return True  # in Python, `(a < b) < c` is not `a < b < c`
    continues_a_chain = operand.index == 0 and node.parts[1].kind == operand.neighbour(1)
    is_only_a_leading_bar = node.parts[0].kind == "|"
    return not continues_a_chain and not is_only_a_leading_bar


def _with_parentheses(node: Node) -> Node:
    while node.parent.kind in _GROUPS:
        node = node.parent
    return node


def _parenthesis(leaf: Node, _language: Language) -> bool:
    group, parts = leaf.parent, leaf.parent.parts
    match group.kind:
        case "parenthesized_expression" | "parenthesized_type":
            return len(parts) == 3 and _only_wraps(group, parts[1])
        case "import_from_statement" | "with_clause":
            return True
        case "tuple" | "tuple_pattern":
            is_one_name = len(parts) == 3
            return is_one_name or (
                len(parts) > 3 and _with_parentheses(group).parent.kind in _TAKE_BARE_TUPLES
            )
        case "formal_parameters":
            return group.parent.kind == "arrow_function" and _is_one_name(parts[1:-1])
        case "arguments" | "argument_list":
            return len(parts) == 2 and group.parent.kind in ("new_expression", "class_definition")
    return False


def _only_wraps(group: Node, inner: Node) -> bool:
    group = _with_parentheses(group)
    outer = group.parent.kind
    if outer == "new_expression" or (outer, inner.kind) == ("arrow_function", "object"):
        return False
    if inner.kind in _SEQUENCES:
        return outer.endswith("_statement")
    if inner.kind in _OPERANDS:
        return True
    is_followed = group.index == 0 and group.neighbour(1) not in ("", ",", ";", ":", "=", "as")
    if inner.kind in _CHAINS:
        return not is_followed or "?." not in inner.raw.text()
    return inner.kind in _OPERATIONS if outer in _OPERATIONS else not is_followed


def _is_one_name(parameters: list[Node]) -> bool:
    names = [parameter for parameter in parameters if parameter.kind != ","]
    return len(names) == 1 and names[0].raw.text().replace("$", "_").isidentifier()


def _comma(leaf: Node, language: Language) -> bool:
    owner = leaf.parent
    if owner.kind in language.statement_lists or owner.kind == "match_arm":
        return True
    if leaf.neighbour(1) not in _CLOSERS and leaf.neighbour(1):
        return False
    if owner.kind in _TUPLES and language.family != "javascript":
        return sum(part.kind == "," for part in owner.parts) > 1  # the only comma makes the tuple
    makes_a_hole = leaf.neighbour(-1) in (",", "[")
    return not makes_a_hole and owner.kind != "expression_statement"


def _semicolon(leaf: Node, language: Language) -> bool:
    owner = leaf.parent
    if not language.statement_lists:
        return leaf.neighbour(-1) in _JUMPS
    if owner.kind == "empty_statement":
        return owner.parent.kind in language.statement_lists
    return owner.kind not in _LOOP_HEADS or language.family == "bash"


def _brace(leaf: Node, _language: Language) -> bool:
    """rustfmt puts braces around the body of a match arm or closure when it does not fit the line."""
    block = leaf.parent
    if block.kind != "block" or block.parent.kind not in ("match_arm", "closure_expression"):
        return False
    if len(block.parts) != 3:
        return False
    body = block.parts[1].expand().parts
    return not body or body[-1].kind != ";" or body[0].kind in _JUMPS


def _leading_bar(leaf: Node, _language: Language) -> bool:
    return leaf.index == 0 and leaf.parent.kind in ("union_type", "or_pattern")


_RULES: dict[str, Callable[[Node, Language], bool]] = {
    "(": _parenthesis,
    ")": _parenthesis,
    ",": _comma,
    ";": _semicolon,
    ";;": _semicolon,
    "{": _brace,
    "}": _brace,
    "|": _leading_bar,
}
