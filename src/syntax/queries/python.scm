(function_definition name: (_) @name ":" @body) @function
(class_definition name: (_) @name ":" @body) @type
(type_alias_statement . (type) @name) @type
(module (expression_statement (assignment left: (identifier) @name "=" @body) @constant))

(decorator) @prefix
(identifier) @reference
((function_definition name: (_) @private) (#match? @private "^_"))

((raise_statement . [(identifier) @_error (call function: (identifier) @_error)]) @stub
  (#any-of? @_error "NotImplementedError" "NotImplemented"))
((decorator) @abstract (#match? @abstract "abstract|overload"))

; Tests: pytest and unittest.

((function_definition name: (_) @test_sign)
  (#match? @test_sign "^test")
  (#set! test_files "(^|/)(test[^/]*|[^/]*_test)[.]py$"))
((decorator) @uncollected (#match? @uncollected "^@(pytest[.])?fixture"))
((class_definition name: (_) @uncollected !superclasses) (#not-match? @uncollected "^Test|Mixin"))
(class_definition superclasses: (argument_list (identifier) @inherited))
(module (_ name: (_) @replaceable))
(module (decorated_definition (_ name: (_) @replaceable)))
(class_definition (block (_ name: (_) @replaceable)))
(class_definition (block (decorated_definition (_ name: (_) @replaceable))))

((function_definition name: (_) @setup)
  (#match? @setup "^(setUp|asyncSetUp|setup$|setup_(method|class|module|function)$)"))
((assignment left: (identifier) @setup) (#any-of? @setup "pytestmark" "__test__"))
((assignment right: (call function: (_) @setup)) (#eq? @setup "pytest.importorskip"))

((decorator . [(identifier) @skip (call function: (identifier) @skip)]) (#match? @skip "^skip"))
((attribute object: (_) @_object attribute: (_) @_name) @skip
  (#any-of? @_object "pytest" "pytest.mark" "mark" "unittest" "self")
  (#any-of? @_name "skip" "skipif" "skipIf" "skipUnless" "skipTest" "SkipTest" "importorskip")
  (#not-eq? @skip "self.skip"))
((raise_statement (call function: (identifier) @skip)) (#eq? @skip "SkipTest"))
((assignment left: (identifier) @_name right: (false)) @skip (#eq? @_name "__test__"))
; The statements after a `return` never run.
(block (return_statement) @skip . [(expression_statement) (assert_statement)])
((attribute attribute: (_) @_name) @expected_failure (#any-of? @_name "xfail" "expectedFailure"))
((decorator (identifier) @expected_failure) (#eq? @expected_failure "expectedFailure"))

(assert_statement) @assertion
((call function: [(identifier) @_name (attribute attribute: (_) @_name)]) @assertion
  (#match? @_name "^_?assert"))
((call function: (_) @_name) @assertion
  (#any-of? @_name "pytest.raises" "raises" "pytest.warns" "pytest.deprecated_call" "pytest.fail" "self.fail"))

((call function: (_) @_callee arguments: (_ . (_) . [(list) @table (tuple) @table (identifier) @table_name]))
  (#match? @_callee "(^|[.])parametrize$"))
(assignment left: (identifier) @name right: [(list) (tuple)] @list)
