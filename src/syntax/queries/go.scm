(function_declaration name: (_) @name) @function
(method_declaration receiver: (_ (_ type: (_) @receiver)) name: (_) @name) @function
(type_spec name: (_) @name type: (_) @body) @type
(type_alias name: (_) @name) @type
(source_file (const_declaration (const_spec . (identifier) @name "="? @body) @constant))
(source_file (var_declaration (var_spec . (identifier) @name "="? @body) @constant))
(source_file (var_declaration (var_spec_list (var_spec . (identifier) @name "="? @body) @constant)))

["type" "const" "var"] @prefix
(func_literal) @closure
[(identifier) (type_identifier) (field_identifier)] @reference
([(function_declaration name: (_) @private) (method_declaration name: (_) @private)] (#match? @private "^[a-z_]"))

((call_expression function: (identifier) @_name) @stub
  (#eq? @_name "panic")
  (#match? @stub "(?i-u)not (yet )?implemented|unimplemented|implement me|todo"))
((return_statement (expression_list (call_expression function: (selector_expression) @_name) .)) @stub
  (#any-of? @_name "errors.New" "fmt.Errorf")
  (#match? @stub "(?i-u)\"(not (yet )?implemented|unimplemented|todo)"))

; Tests: `testing`, testify and Ginkgo.

((function_declaration name: (_) @test_sign)
  (#match? @test_sign "^(Test|Fuzz|Example)($|[^a-z])")
  (#not-eq? @test_sign "TestMain")
  (#set! test_files "_test[.]go$"))
((method_declaration name: (_) @test_sign parameters: (_) @_parameters !result)
  (#match? @test_sign "^Test")
  (#eq? @_parameters "()"))
((call_expression
  function: (_) @_callee
  arguments: (argument_list . (interpreted_string_literal) @name (func_literal) @body)) @test
  (#match? @_callee "^((t|s|suite)[.]Run|[FPX]?(It|Specify))$"))
((call_expression
  function: (identifier) @_callee
  arguments: (argument_list . (interpreted_string_literal) @name (func_literal) @body)) @module
  (#match? @_callee "^[FPX]?(Describe|Context|When)$"))

((call_expression function: (_) @skip)
  (#match? @skip "^((t|tb|f|[a-z]+[.]T[(][)])[.]Skip(f|Now)?|Skip|[PX](It|Specify|Describe|Context|When))$"))
((call_expression function: (identifier) @focus) (#match? @focus "^F(It|Specify|Describe|Context|When)$"))
; The statements after a `return` never run.
(statement_list (return_statement) @skip . (_) @_next (#not-match? @_next "^//|^[a-zA-Z]+:\\s"))
((source_file (comment) @skip) (#match? @skip "^//(go:build| [+]build) (ignore|never|skip)"))

((if_statement
  consequence: (block (statement_list (expression_statement (call_expression function: (_) @_callee))))) @assertion
  (#match? @_callee "^(t|tb)[.](Error|Fatal|Fail)"))
((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^((t|tb)[.](Error|Fatal|Fail)[A-Za-z]*|(assert|require)[.][A-Za-z0-9]+|Expect|Eventually)$")
  (#not-match? @_callee "[.]New$"))
((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^(s|suite)[.]((Require|Assert)$|(Not|No)?(Equal|Error|Nil|True|False|Len|Empty|Contains))"))
((call_expression function: (identifier) @_callee arguments: (argument_list . (identifier) @_first)) @assertion
  (#match? @_callee "^(assert|check|expect|require|verify)")
  (#eq? @_first "t"))

; A table of cases is a list of structs that a test loops over.
(range_clause right: (identifier) @table_name)
((range_clause right: (composite_literal type: (_) @_type body: (_) @table))
  (#match? @_type "struct|[cC]ase|[tT]est"))
([
  (short_var_declaration left: (_ . (_) @name) right: (_ . (composite_literal type: (_) @_type body: (_) @list)))
  (var_spec name: (_) @name value: (_ . (composite_literal type: (_) @_type body: (_) @list)))
]
  (#match? @_type "struct|[cC]ase|[tT]est"))
