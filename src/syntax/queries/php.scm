(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(namespace_definition name: (_) @name body: (_)) @module
(const_declaration (const_element . (name) @name "=" @body)) @constant

[(anonymous_function) (arrow_function)] @closure
(name) @reference
((method_declaration (visibility_modifier) @private) (#eq? @private "private"))

((throw_expression) @stub (#match? @stub "(?i-u)not ?(yet )?implemented|unimplemented|\\btodo\\b"))

; Tests: PHPUnit and Pest, with Mockery.

((method_declaration name: (_) @test_sign)
  (#match? @test_sign "^test")
  (#set! test_files "(Test|TestCase|Trait|Cest)[.]php$"))
((attribute . (_) @test_sign) (#match? @test_sign "(^|\\\\)Test$"))
((comment) @test_sign (#match? @test_sign "@test(\\s|[*]|$)"))
((method_declaration (visibility_modifier) @uncollected) (#not-eq? @uncollected "public"))
((function_call_expression
  function: (name) @_callee
  arguments: (_ . (argument [(string) (encapsed_string)] @name) (argument)? @body)) @test
  (#any-of? @_callee "it" "test"))
((function_call_expression function: (name) @_callee arguments: (_ . (argument) @name . (argument) @body)) @module
  (#eq? @_callee "describe"))

((method_declaration name: (_) @setup) (#match? @setup "^setUp"))
((name) @skip (#any-of? @skip "markTestSkipped" "markTestIncomplete"))
((attribute . (name) @_name) @skip (#match? @_name "^Requires"))
((comment) @skip (#match? @skip "@requires\\s"))
((member_call_expression object: (_) @_test name: (_) @skip)
  (#match? @skip "^(skip|todo$)")
  (#match? @_test "^(it|test|describe)[(]"))
((member_call_expression object: (_) @_test name: (_) @focus)
  (#eq? @focus "only")
  (#match? @_test "^(it|test|describe)[(]"))

([
  (member_call_expression name: (_) @_name)
  (scoped_call_expression name: (_) @_name)
  (function_call_expression function: (_) @_name)
] @assertion
  (#match? @_name "^(assert|expect($|s$|Exception|Output)|should(Not)?(Receive|Have)|fail$)"))
