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
(function_declaration "local" @private)

((function_call name: (identifier) @_name) @stub
  (#eq? @_name "error")
  (#match? @stub "(?i-u)not (yet )?implemented|unimplemented|todo"))

; Tests: busted, plenary, mini.test and LuaUnit.

((function_call name: (identifier) @_callee arguments: (_ . (_) @name (function_definition) @body)) @test
  (#any-of? @_callee "it" "test" "spec" "pending")
  (#set! test_files "(_spec|_test)[.]lua$|(^|/)test[^/]*$|(^|/)tests?/"))
((function_call name: (identifier) @_callee arguments: (_ . (_) @name (function_definition) @body)) @module
  (#any-of? @_callee "describe" "context" "insulate" "expose"))
((assignment_statement
  (variable_list (bracket_index_expression table: (_) @_set field: (string) @name))
  (expression_list (function_definition) @body)) @test
  (#match? @_set "^T($|\\[)"))
((function_declaration name: (_) @test_sign @replaceable) @_function
  (#match? @test_sign "^([Tt]est[A-Za-z0-9_]*[.:])?[Tt]est[A-Za-z0-9_]*$")
  (#not-match? @_function "^local"))

((function_call name: (_) @skip) (#any-of? @skip "pending" "MiniTest.skip" "lu.skip" "lu.skipIf" "luaunit.skip"))

((function_call name: (_) @_callee) @assertion
  (#match? @_callee "^((lu[.]|luaunit[.])?assert|(MiniTest[.])?expect[.]|(eq|neq|ok|matches)$)"))
