; C++ has these patterns too.

(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator (function_declarator declarator: (identifier) @name))
    (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))
  ]) @function
(declaration
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator (function_declarator declarator: (identifier) @name))
  ]) @function
(preproc_function_def name: (_) @name value: (_) @body) @function
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition declarator: (type_identifier) @name) @type
(preproc_def name: (_) @name value: (_) @body) @constant
(translation_unit
  (declaration
    (init_declarator declarator: [(identifier) @name (_ declarator: (identifier) @name)] "=" @body)) @constant)

[(identifier) (type_identifier) (field_identifier)] @reference
((function_definition (storage_class_specifier) @private) (#eq? @private "static"))

((compound_statement . (expression_statement (call_expression function: (identifier) @_name)) @stub)
  (#any-of? @_name "assert" "abort" "panic" "fatal" "die")
  (#match? @stub "(?i-u)not (yet )?implemented|unimplemented|todo"))

; Tests: Unity, cmocka, Check and Criterion.

((function_definition
  type: (primitive_type)
  declarator: (function_declarator declarator: (identifier) @test_sign parameters: (_) @_parameters))
  (#match? @test_sign "^test")
  (#match? @_parameters "^[(](void( ?[*][*].*)?)?[)]$"))
((function_definition
  type: (primitive_type) @_type
  declarator: (function_declarator declarator: (identifier) @test_sign parameters: (_) @_parameters))
  (#eq? @_type "void")
  (#match? @_parameters "^[(]void ?[*][*] ?state[)]$"))
((function_definition
  declarator: (function_declarator declarator: (identifier) @test_sign)
  body: (_ (expression_statement (call_expression function: (identifier) @_callee))))
  (#match? @_callee "^TEST_ASSERT")
  (#match? @test_sign "_should_"))
((function_definition type: (type_identifier) @_macro declarator: (parenthesized_declarator (identifier) @name)) @test
  (#eq? @_macro "START_TEST"))
((function_definition
  declarator: (function_declarator declarator: (identifier) @_macro parameters: (_ . (_) @name .))) @test
  (#any-of? @_macro "START_TEST" "BOOST_AUTO_TEST_CASE"))
((function_definition
  declarator: (function_declarator declarator: (identifier) @_macro parameters: (_ . (_) @suite . (_) @name))) @test
  (#match? @_macro "^(Test|(TYPED_)?TEST(_[FP])?)$"))
((translation_unit
  (expression_statement (call_expression function: (identifier) @_macro arguments: (_ . (_) @suite . (_) @name))) @test
  .
  (compound_statement) @body)
  (#any-of? @_macro "Test" "TEST"))
((call_expression function: (identifier) @_callee arguments: (_ (identifier) @registered))
  (#match? @_callee "^(RUN_TEST$|cmocka_unit_test|tcase_add_.*test)"))
((preproc_if condition: (number_literal) @_condition (_) @dead_code)
  (#eq? @_condition "0")
  (#not-match? @dead_code "^#\\s*el"))

((call_expression function: (identifier) @skip) (#match? @skip "^(TEST_IGNORE|cr_skip_test$|skip$)"))

((call_expression function: (identifier) @_callee) @assertion
  (#match? @_callee "^(assert|ck_assert|cr_assert|cr_expect|TEST_ASSERT|TEST_FAIL|ASSERT_|EXPECT_)"))
