(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @function
(anonymous_initializer "init" @name (block) @body) @function
(property_declaration (variable_declaration . (identifier) @name) (getter) @body) @function
(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @type
(object_declaration name: (_) @name (class_body)? @body) @type
(type_alias type: (_) @name) @type
(companion_object "companion" @name (class_body) @body) @module
(source_file (property_declaration (variable_declaration . (identifier) @name) "=" @body) @constant)

[(lambda_literal) (anonymous_function)] @closure
(identifier) @reference
((function_declaration (modifiers (visibility_modifier) @private)) (#eq? @private "private"))

((call_expression . (identifier) @_name) @stub (#eq? @_name "TODO"))
((throw_expression) @stub (#match? @stub "(?i-u)not ?(yet )?implemented|unimplemented"))

; Tests: kotlin.test, JUnit and Kotest.

((annotation) @test_sign
  (#match? @test_sign "^@([a-z.]+[.])?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)($|[(])"))
((call_expression
  . (call_expression . (identifier) @_callee (value_arguments . (value_argument (string_literal) @name)))
  (annotated_lambda) @body) @test
  (#match? @_callee "^x?(test|it|should|scenario|[Tt]hen)$"))
((call_expression
  . (call_expression
    . (navigation_expression
      . (call_expression . (identifier) @_callee (value_arguments . (value_argument (string_literal) @name)))
      (identifier) @_method))
  (annotated_lambda) @body) @test
  (#match? @_callee "^x?(test|it|should|scenario|[Tt]hen)$")
  (#eq? @_method "config"))
(call_expression . (string_literal) @name . (annotated_lambda) @body) @test
((call_expression
  . (call_expression . (identifier) @_callee (value_arguments . (value_argument (string_literal) @name)))
  (annotated_lambda) @body) @module
  (#match? @_callee "^x?(describe|context|feature|[Gg]iven|When|And)$"))
((function_declaration (modifiers (visibility_modifier) @uncollected)) (#eq? @uncollected "private"))

((annotation) @setup (#match? @setup "^@Before"))
((annotation) @skip (#match? @skip "^@([a-z.]+[.])?(Ignore|Disabled|Enabled)"))
((call_expression . [(identifier) @skip (navigation_expression (identifier) @skip .)])
  (#match? @skip "^(assume[A-Z]|x(test|it|should|scenario|describe|context|feature|[Gg]iven|When|[Tt]hen)$)"))
((call_expression . (navigation_expression (identifier) @_method .) (value_arguments (value_argument) @skip))
  (#eq? @_method "config")
  (#match? @skip "^enabled(If| *= *false)"))
((call_expression . (string_literal) @skip . (annotated_lambda)) (#match? @skip "^\"!"))
((call_expression . (string_literal) @focus . (annotated_lambda)) (#match? @focus "^\"f:"))
((annotation) @expected_error (#match? @expected_error "^@Test[(]expected"))

((call_expression . [(identifier) @_name (navigation_expression (identifier) @_name .)]) @assertion
  (#match? @_name "^(assert|should[A-Z]|(coV|v)erify$|fail$)")
  (#not-any-of? @_name "assertAll" "assertSoftly"))
((infix_expression . (_) . (identifier) @_name) @assertion (#match? @_name "^should"))
; The grammar takes `assertFailsWith<E> { … }` for two comparisons.
((binary_expression left: (binary_expression left: (identifier) @_name) right: (lambda_literal)) @assertion
  (#match? @_name "^(assert|should[A-Z])"))

((annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (collection_literal) @table))))
  (#any-of? @_name "ValueSource" "CsvSource"))
