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

((call_expression . (simple_identifier) @_name) @stub
  (#any-of? @_name "fatalError" "preconditionFailure")
  (#match? @stub "(?i-u)\"(not (yet )?implemented|unimplemented|todo)"))

; Tests: XCTest and Swift Testing.

((class_body (function_declaration "func" . (simple_identifier) @test_sign . "(" . ")"))
  (#match? @test_sign "^test"))
((attribute . (user_type) @test_sign) (#eq? @test_sign "Test"))
((function_declaration . (modifiers (visibility_modifier) @uncollected) @_modifiers)
  (#match? @uncollected "private")
  (#not-match? @_modifiers "@Test"))

((function_declaration "func" . (simple_identifier) @setup) (#match? @setup "^setUp"))
((call_expression . (simple_identifier) @skip) (#match? @skip "^XCTSkip"))
((attribute (call_expression) @skip) (#match? @skip "^[.](disabled|enabled)[(]"))
((call_expression . (simple_identifier) @expected_failure)
  (#any-of? @expected_failure "XCTExpectFailure" "withKnownIssue"))

((call_expression . (simple_identifier) @_name) @assertion (#match? @_name "^(XCT(Assert|Fail|Unwrap)|[aA]ssert|expect($|[A-Z]))"))
((macro_invocation (simple_identifier) @_name) @assertion (#any-of? @_name "expect" "require"))
