(function_definition
  declarator: (function_declarator
    declarator: [
      (field_identifier) @name
      (destructor_name) @name
      (operator_name) @name
      (qualified_identifier name: [(identifier) (destructor_name) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier name: (_) @name))
    ])) @function
; One that returns a pointer or a reference.
(function_definition
  declarator: (_
    (function_declarator
      declarator: [
        (identifier) @name
        (field_identifier) @name
        (operator_name) @name
        (qualified_identifier name: (_) @name)
      ]))) @function
(field_declaration declarator: (function_declarator declarator: (field_identifier) @name)) @function
(class_specifier name: (_) @name body: (_)) @type
(alias_declaration name: (_) @name) @type
(namespace_definition name: (_) @name) @module

["template" (template_parameter_list)] @prefix
(lambda_expression) @closure
(namespace_identifier) @reference

((throw_statement) @stub (#match? @stub "(?i-u)not[ _]?(yet )?implemented|unimplemented|\\btodo\\b"))

; Tests: Catch2, doctest and Boost. GoogleTest's have the shapes that `c.scm` knows.

((expression_statement
  (call_expression
    function: (identifier) @_macro
    arguments: [
      (argument_list . [(string_literal) @name (binary_expression left: (string_literal) @name)])
      (argument_list . (identifier) . (string_literal) @name)
    ])) @test
  .
  (compound_statement) @body
  (#match? @_macro "^((TEMPLATE_)?TEST_CASE|SCENARIO|SECTION$|SUBCASE$)"))
((function_definition
  declarator: (function_declarator declarator: (identifier) @_macro parameters: (_ . (_) @name))) @test
  (#eq? @_macro "BOOST_FIXTURE_TEST_CASE"))
((expression_statement (call_expression function: (identifier) @_macro arguments: (_ . (identifier) @name))) @test
  .
  (compound_statement) @body
  (#match? @_macro "^BOOST_(AUTO|FIXTURE)_TEST_CASE$"))

((parameter_declaration type: (type_identifier) @skip) (#match? @skip "^DISABLED_"))
((call_expression function: (identifier) @skip) (#any-of? @skip "GTEST_SKIP" "SKIP"))
((call_expression function: (qualified_identifier) @skip) (#match? @skip "^doctest::skip$|(unit_test|utf)::disabled$"))
((call_expression function: (identifier) @_macro arguments: (_ (string_literal) @skip))
  (#match? @_macro "TEST_CASE|SCENARIO")
  (#match? @skip "\\[([.]|!hide)"))
((call_expression function: (identifier) @_macro arguments: (_ (string_literal) @expected_failure))
  (#match? @_macro "TEST_CASE|SCENARIO")
  (#match? @expected_failure "\\[!(shouldfail|mayfail)"))

((call_expression function: (identifier) @_callee) @assertion
  (#match? @_callee "^((BOOST_|STATIC_)?(REQUIRE|CHECK)($|_)|BOOST_TEST$|FAIL$)"))
