(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(field_declaration (modifiers "static") (variable_declarator name: (_) @name "=" @body)) @constant

[(lambda_expression) (static_initializer)] @closure
[(identifier) (type_identifier)] @reference
(method_declaration (modifiers "private" @private))

((throw_statement) @stub (#match? @stub "(?i-u)not ?(yet )?implemented|unimplemented|not supported yet|\\btodo\\b"))

; Tests: JUnit 3 to 5 and TestNG, with AssertJ, Truth, Hamcrest, Mockito and MockMvc.

((modifiers (_ name: (_) @test_sign))
  (#match? @test_sign "(^|[.])(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)$"))
((class_declaration (superclass) @_base body: (_ (method_declaration name: (_) @test_sign)))
  (#match? @_base "TestCase$")
  (#match? @test_sign "^test"))
(method_declaration (modifiers ["private" "static"] @uncollected))
; An inner class needs `@Nested`.
(class_body (class_declaration . name: (_) @uncollected))
((class_body (class_declaration (modifiers) @uncollected)) (#not-match? @uncollected "Nested|static|abstract"))

((modifiers (_ name: (_) @setup)) (#match? @setup "^Before"))
((modifiers (_ name: (_) @_name) @skip) (#match? @_name "(^|[.])(Ignore$|Disabled|Enabled)"))
((element_value_pair key: (_) @_key value: (false)) @skip (#eq? @_key "enabled"))
((method_invocation name: (_) @skip) (#match? @skip "^assum(e|ing)($|[A-Z])"))
((element_value_pair key: (_) @_key) @expected_error (#any-of? @_key "expected" "expectedExceptions"))

; `assertAll` only groups the assertions in it.
((method_invocation name: (_) @_name) @assertion
  (#match? @_name "^(assert|verify($|No)|fail$|andExpect|should($|HaveNo))")
  (#not-any-of? @_name "assertAll" "assertSoftly"))
(assert_statement) @assertion

((annotation
  name: (_) @_name
  arguments: (_ [(element_value_array_initializer) @table (_ value: (element_value_array_initializer) @table)]))
  (#any-of? @_name "ValueSource" "CsvSource"))
