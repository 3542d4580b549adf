(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(destructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(operator_declaration operator: _ @name) @function
(property_declaration name: (_) @name . (_) @body) @function
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @function
(class_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type
(namespace_declaration name: (_) @name) @module
((field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name "=" @body))) @constant
  (#any-of? @_modifier "const" "static"))

(lambda_expression) @closure
(identifier) @reference
