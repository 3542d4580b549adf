(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression field: (_) @name)
    (method_index_expression method: (_) @name)
  ]) @function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression field: (_) @name)])
  (expression_list . (function_definition body: (_)? @body))) @function
(field name: (_) @name value: (function_definition body: (_)? @body)) @function
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @name) "=" @body) @constant))
(chunk (assignment_statement (variable_list . (dot_index_expression field: (_) @name)) "=" @body) @constant)

"local" @prefix
(function_definition) @closure
(identifier) @reference
