(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @module
(assignment left: (constant) @name "=" @body) @constant

[(do_block) (block)] @closure
[(identifier) (constant)] @reference

((call method: (_) @_method) @stub
  (#any-of? @_method "raise" "fail")
  (#match? @stub "(?i-u)not ?(yet )?implemented|unimplemented|\\btodo\\b"))

; Tests: RSpec, Minitest and Rails. An example without a description goes by its block.

((method name: (_) @test_sign @replaceable)
  (#match? @test_sign "^test_")
  (#set! test_files "(_spec|_test)[.]rb$|(^|/)(test|spec)_[^/]*$|(^|/)(support|shared[^/]*)/"))
((call !receiver method: (_) @_method arguments: (_ . (_) @name) block: (_) @body) @test
  (#match? @_method "^([xf]?(it|specify|example|scenario)|its|test|skip|pending|focus)$"))
((call !receiver method: (_) @_method !arguments block: (_ body: (_) @name) @body) @test
  (#match? @_method "^[xf]?(it|specify|example)$"))
((call !receiver method: (_) @_method arguments: (_ . (string) @name) !block) @test @skip
  (#any-of? @_method "it" "xit" "specify"))
((call method: (_) @_method arguments: (_ . (_) @name) block: (_) @body) @module
  (#match? @_method "^([xf]?(describe|context|feature)|shared_examples(_for)?|shared_context)$"))

((method name: (_) @setup) (#eq? @setup "setup"))
((call !receiver method: (_) @skip) (#match? @skip "^(skip|omit|x(it|specify|example|scenario|describe|context|feature))$"))
((call receiver: (constant) method: (_) @skip) (#eq? @skip "xdescribe"))
([(body_statement (identifier) @skip) (block_body (identifier) @skip) (then (identifier) @skip) (_ body: (identifier) @skip)] (#eq? @skip "skip"))
((call !receiver method: (_) @expected_failure) (#eq? @expected_failure "pending"))
([(body_statement (identifier) @expected_failure) (block_body (identifier) @expected_failure)]
  (#eq? @expected_failure "pending"))
((call !receiver method: (_) @focus block: (_)) (#match? @focus "^(focus|f(it|specify|example|scenario|describe|context|feature))$"))
((call method: (_) @_method arguments: (_ (_) [(simple_symbol) (pair)] @skip) block: (_))
  (#any-of? @_method "it" "specify" "scenario" "describe" "context" "feature")
  (#match? @skip "^(:(skip|pending)($| )|(skip|pending): )")
  (#not-match? @skip "false$"))
((call method: (_) @_method arguments: (_ (_) [(simple_symbol) (pair)] @focus) block: (_))
  (#any-of? @_method "it" "specify" "scenario" "describe" "context" "feature")
  (#match? @focus "^(:focus$|(:focus =>|focus:) true)"))

((call method: (_) @_method) @assertion
  (#match? @_method "^(assert|refute|flunk$|expect$|expect_any_instance_of$|must_|wont_|should(_not)?$)"))
((call receiver: (identifier) @_receiver) @assertion (#eq? @_receiver "is_expected"))
; A here-document comes after the statement that has it.
(((call) @_call . (heredoc_body) @assertion) (#match? @_call "^(assert|refute|expect)"))
