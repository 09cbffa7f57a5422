"""The languages that are parsed, and the names their grammars give to things.

The names only steer the walk. They never enter a token, so fingerprints outlive a grammar's renaming.
"""

import posixpath
from typing import NamedTuple


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


class Language(NamedTuple):
    grammar: str
    family: str  # code can move between the languages of one family
    definitions: frozenset[str]
    variables: frozenset[str]  # symbols too, but inside a function only when they hold a function
    wrappers: frozenset[str] = frozenset()  # belong to the definition they hold, as `export` does
    scopes: frozenset[str] = frozenset()  # lend their name to what they hold, without being a symbol
    statement_lists: frozenset[str] = frozenset()  # given where semicolons are optional
    indented: frozenset[str] = frozenset()  # blocks that only indentation delimits
    quotes_are_alike: bool = False  # escapes mean the same between single and double quotes


_PYTHON = Language(
    "python",
    "python",
    definitions=kinds("function_definition class_definition type_alias_statement"),
    variables=kinds("assignment"),
    wrappers=kinds("decorated_definition"),
    statement_lists=kinds("module block"),
    indented=kinds("block"),
    quotes_are_alike=True,
)
_JAVASCRIPT = Language(
    "javascript",
    "javascript",
    definitions=kinds(
        """function_declaration generator_function_declaration function_signature function_expression
        class_declaration abstract_class_declaration method_definition method_signature
        abstract_method_signature interface_declaration type_alias_declaration enum_declaration
        internal_module"""
    ),
    variables=kinds(
        """variable_declarator field_definition public_field_definition property_signature pair
        assignment_expression"""
    ),
    wrappers=kinds("export_statement lexical_declaration variable_declaration ambient_declaration"),
    statement_lists=kinds(
        "program statement_block class_body interface_body object_type switch_case switch_default"
    ),
    quotes_are_alike=True,
)
_GO = Language(
    "go",
    "go",
    definitions=kinds("function_declaration method_declaration method_elem type_spec type_alias"),
    variables=kinds("const_spec var_spec short_var_declaration"),
    statement_lists=kinds(
        """source_file block statement_list field_declaration_list interface_type import_spec_list
        const_declaration var_spec_list type_declaration"""
    ),
)
_RUST = Language(
    "rust",
    "rust",
    definitions=kinds(
        """function_item function_signature_item struct_item enum_item union_item trait_item type_item
        mod_item macro_definition"""
    ),
    variables=kinds("const_item static_item"),
    scopes=kinds("impl_item"),
)
_JAVA = Language(
    "java",
    "java",
    definitions=kinds(
        """class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration method_declaration constructor_declaration"""
    ),
    variables=kinds("variable_declarator enum_constant"),
    wrappers=kinds("field_declaration constant_declaration"),
)
_KOTLIN = Language(
    "kotlin",
    "kotlin",
    definitions=kinds("class_declaration object_declaration function_declaration type_alias"),
    variables=kinds("property_declaration enum_entry"),
    statement_lists=kinds("source_file statements class_body import_list"),
)
_CSHARP = Language(
    "csharp",
    "csharp",
    definitions=kinds(
        """class_declaration struct_declaration interface_declaration enum_declaration record_declaration
        delegate_declaration method_declaration constructor_declaration property_declaration
        local_function_statement"""
    ),
    variables=kinds("variable_declarator enum_member_declaration"),
    wrappers=kinds("field_declaration event_field_declaration variable_declaration"),
)
_RUBY = Language(
    "ruby",
    "ruby",
    definitions=kinds("class module method singleton_method"),
    variables=kinds("assignment"),
    statement_lists=kinds("program body_statement block_body then else do begin ensure"),
)
_PHP = Language(
    "php",
    "php",
    definitions=kinds(
        """class_declaration interface_declaration trait_declaration enum_declaration function_definition
        method_declaration"""
    ),
    variables=kinds("const_element property_element enum_case assignment_expression"),
    wrappers=kinds("const_declaration property_declaration"),
)
_C = Language(
    "c",
    "c",
    definitions=kinds(
        """function_definition struct_specifier union_specifier enum_specifier class_specifier type_definition
        alias_declaration preproc_def preproc_function_def"""
    ),
    variables=kinds("declaration field_declaration enumerator"),
    wrappers=kinds("template_declaration"),
    scopes=kinds("namespace_definition"),
)
_SWIFT = Language(
    "swift",
    "swift",
    definitions=kinds(
        """class_declaration protocol_declaration function_declaration protocol_function_declaration
        init_declaration typealias_declaration"""
    ),
    variables=kinds("property_declaration enum_entry"),
    statement_lists=kinds("source_file statements class_body enum_class_body protocol_body"),
)
_BASH = Language(
    "bash",
    "bash",
    definitions=kinds("function_definition"),
    variables=kinds("variable_assignment"),
    wrappers=kinds("declaration_command"),
    statement_lists=kinds(
        "program compound_statement subshell do_group if_statement elif_clause else_clause case_item"
    ),
)

_SUFFIXES = {
    ".py .pyi .pyw": _PYTHON,
    ".js .jsx .mjs .cjs": _JAVASCRIPT,
    ".ts .mts .cts": _JAVASCRIPT._replace(grammar="typescript"),
    ".tsx": _JAVASCRIPT._replace(grammar="tsx"),
    ".go": _GO,
    ".rs": _RUST,
    ".java": _JAVA,
    ".kt .kts": _KOTLIN,
    ".cs": _CSHARP,
    ".rb .rake .gemspec": _RUBY,
    ".php": _PHP,
    ".c": _C,
    ".h .cc .cpp .cxx .hh .hpp .hxx": _C._replace(grammar="cpp"),
    ".swift": _SWIFT,
    ".sh .bash": _BASH,
}
_BY_SUFFIX = {suffix: language for suffixes, language in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_INTERPRETER = {"python": _PYTHON, "node": _JAVASCRIPT, "ruby": _RUBY, "bash": _BASH, "sh": _BASH}


def suffix_of(path: str) -> str:
    """In lower case, with its dot; the whole name for a file such as Makefile or .gitignore."""
    name = posixpath.basename(path).lower()
    return posixpath.splitext(name)[1] or name


def language_of(path: str, source: str = "") -> Language | None:
    if language := _BY_SUFFIX.get(suffix_of(path)):
        return language
    if source.startswith("#!"):
        for word in source[:100].partition("\n")[0].replace("/", " ").split():
            if language := _BY_INTERPRETER.get(word.rstrip("0123456789.")):
                return language
    return None


def family_of(path: str) -> str:
    """Equal for two files if code can move from one to the other."""
    language = language_of(path)
    return language.family if language else posixpath.splitext(path)[1].lower()
