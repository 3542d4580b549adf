; A pattern that names the kinds of a function's children is slow to compile in this grammar, so
; these match the function's text.

(function_declaration "func" . _ @name) @function
(protocol_function_declaration "func" . _ @name) @function
(init_declaration "init" @name) @function
(deinit_declaration "deinit" @name) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration (pattern (simple_identifier) @name) (computed_property) @body) @function
(class_declaration "extension" name: (_) @name) @module
(class_declaration name: (_) @name) @type
(protocol_declaration name: (_) @name) @type
(typealias_declaration "typealias" . (_) @name) @type
(source_file (property_declaration (pattern (simple_identifier) @name) "=" @body) @constant)

(lambda_literal) @closure
[(simple_identifier) (type_identifier)] @reference
((function_declaration "func" . _ @private) @_function (#match? @_function "^[^{]*private [^{]*func "))

((call_expression . (simple_identifier) @_name) @stub
  (#any-of? @_name "fatalError" "preconditionFailure")
  (#match? @stub "(?i-u)\"([^\"]*not (yet |been )?implemented|unimplemented|todo)")
  ; Xcode writes this one into every view.
  (#not-match? @stub "init[(]coder:"))

; Tests: XCTest, Swift Testing and Quick.

((function_declaration "func" . _ @test_sign) @_function
  (#match? @test_sign "^test")
  (#match? @_function "^[^{]*func test[^(]*[(][)]"))
((attribute . (user_type) @test_sign) (#eq? @test_sign "Test"))
((function_declaration "func" . _ @uncollected) @_function (#match? @_function "^(file)?private "))
(((directive) @_directive . (_) @dead_code) (#eq? @_directive "#if false"))
((call_expression
  . (simple_identifier) @_callee
  (call_suffix (value_arguments . (value_argument (line_string_literal) @name)) (lambda_literal) @body)) @test
  (#match? @_callee "^[xf]?it$"))

((function_declaration "func" . _ @setup) (#match? @setup "^setUp"))
((call_expression . (simple_identifier) @skip) (#match? @skip "^(XCTSkip|xit$)"))
((attribute (call_expression) @skip) (#match? @skip "^[.](disabled|enabled)[(]"))
((call_expression . (simple_identifier) @expected_failure)
  (#any-of? @expected_failure "XCTExpectFailure" "withKnownIssue"))

((call_expression . (simple_identifier) @_name) @assertion (#match? @_name "^(XCT(Assert|Fail|Unwrap)|[aA]ssert|expect($|[A-Z]))"))
((macro_invocation (simple_identifier) @_name) @assertion (#any-of? @_name "expect" "require"))
