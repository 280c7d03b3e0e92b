"""What the grammars call each construct. Their names do not clash, so all languages share a set."""


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


FUNCTIONS = _types(
    "function_definition function_declaration generator_function_declaration method_definition"
    " method_declaration constructor_declaration compact_constructor_declaration function_item"
    " function_signature method_signature abstract_method_signature function_signature_item"
    " method_elem macro_definition preproc_function_def"
)
# These have a body, though not in a field of that name.
MACROS = _types("macro_definition preproc_function_def")
UNNAMED_FUNCTIONS = _types(
    "arrow_function function_expression generator_function func_literal closure_expression"
    " lambda_expression lambda"
)
TYPES = _types(
    "class_definition class_declaration abstract_class_declaration class interface_declaration"
    " enum_declaration record_declaration annotation_type_declaration type_alias_declaration"
    " internal_module struct_item enum_item union_item trait_item impl_item mod_item type_item"
    " type_spec type_alias type_definition"
)
# In C, these define a type only if they have a body.
SPECIFIERS = _types("struct_specifier enum_specifier union_specifier")
# What declares a variable, a constant or a field.
VALUES = _types(
    "assignment assignment_expression variable_declarator field_definition public_field_definition"
    " const_spec var_spec const_item static_item init_declarator preproc_def"
)
# What else gives a name a value.
ASSIGNMENTS = VALUES | _types(
    "augmented_assignment augmented_assignment_expression compound_assignment_expr named_expression"
    " assignment_statement short_var_declaration let_declaration enumerator enum_assignment"
    " enum_constant enum_variant"
)
# What gives a value to a parameter, a key or a field, within a larger statement.
ARGUMENTS = _types(
    "keyword_argument default_parameter typed_default_parameter assignment_pattern pair"
    " keyed_element field_initializer initializer_pair"
)
IMPORTS = _types(
    "import_statement import_from_statement import_declaration use_declaration preproc_include"
)

IFS = _types(
    "if_statement if_expression elif_clause preproc_if preproc_ifdef preproc_elif preproc_elifdef"
)
CASES = _types(
    "switch_case switch_default case_statement case_clause expression_case default_case type_case"
    " communication_case switch_block_statement_group switch_rule match_arm"
)
# Other statements that decide whether, or how often, their body runs.
CONTROLS = _types(
    "for_statement for_in_statement enhanced_for_statement while_statement do_statement"
    " for_expression while_expression loop_expression switch_statement switch_expression"
    " expression_switch_statement type_switch_statement select_statement match_statement"
    " match_expression try_statement try_with_resources_statement except_clause catch_clause"
    " finally_clause with_statement synchronized_statement else_clause"
)

COMMENTS = _types("comment line_comment block_comment")
# What stands above a definition and belongs to it.
PREAMBLES = COMMENTS | _types("decorator attribute_item")
STRINGS = _types(
    "string template_string string_literal raw_string_literal interpreted_string_literal"
)

# What may stand between a name and the statement that assigns to it.
MEMBERS = _types("attribute member_expression selector_expression field_expression field_access")
SUBSCRIPTS = _types("subscript subscript_expression index_expression")
DECLARATORS = _types("pointer_declarator array_declarator function_declarator")
TARGET_LISTS = _types(
    "pattern_list tuple_pattern expression_list array_pattern object_pattern literal_element"
    " field_designator"
)
# What names a thing without giving it a value, as a C prototype does.
DECLARATIONS = _types("declaration field_declaration property_signature")
