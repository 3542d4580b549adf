(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name . _ @body) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(mod_item name: (_) @name body: (_)) @module
(impl_item type: (generic_type type: (_) @name)) @module
(impl_item type: [(type_identifier) (scoped_type_identifier) (reference_type) (primitive_type)] @name) @module
(const_item name: (_) @name "=" @body) @constant
(static_item name: (_) @name "=" @body) @constant

(attribute_item) @prefix
(closure_expression) @closure
[(identifier) (type_identifier) (field_identifier)] @reference
((function_item name: (_) @private) @_function (#not-match? @_function "^pub "))

((macro_invocation macro: (identifier) @_macro) @stub (#any-of? @_macro "todo" "unimplemented"))
((macro_invocation macro: (identifier) @_macro) @stub
  (#eq? @_macro "panic")
  (#match? @stub "(?i-u)not (yet )?implemented|unimplemented|todo"))

; Tests: the built-in runner, and attributes such as `tokio::test`, `rstest` and `test_case`.

((attribute . [(identifier) (scoped_identifier)] @test_sign)
  (#match? @test_sign "(^|::|_|^rs|^prop)test$|^(test_case|test_matrix|quickcheck)$"))
; The grammar does not look into a macro, such as `proptest! { #[test] fn a() { … } }`.
((token_tree (token_tree) @test . "fn" . (identifier) @name . (token_tree) . (token_tree) @body)
  (#eq? @test "[test]"))
((macro_invocation macro: (identifier) @_macro (token_tree . (identifier) @name . "," @body)) @test
  (#match? @_macro "^[a-z]*test$"))
; Without this line, no test in the module's file is compiled.
((mod_item name: (_) @name !body) @test (#any-of? @name "test" "tests"))

((attribute) @skip
  (#match? @skip "(?s-u)^ignore\\b|^cfg_attr\\(.*,\\s*ignore\\b|^cfg\\((any\\(\\)|false|FALSE)\\)"))
((attribute_item (attribute) @skip) . (attribute_item)* . [(function_item) (mod_item)]
  (#match? @skip "^cfg\\(")
  (#not-match? @skip "(?-u)\\btest\\b"))
((attribute) @skip (#match? @skip "(?s-u)^cfg\\(all\\(.*\\btest\\b.*feature"))
((attribute . (identifier) @_name) @expected_error (#eq? @_name "should_panic"))

((macro_invocation macro: [(identifier) @_name (scoped_identifier name: (_) @_name)]) @assertion
  (#match? @_name "^(debug_|prop_)?assert|^eq"))
((token_tree (identifier) @_name . (token_tree) @assertion) (#match? @_name "^(prop_)?assert|^eq[a-z_]"))
((call_expression function: [(identifier) @_name (field_expression field: (_) @_name)]) @assertion
  (#match? @_name "^assert"))

((attribute) @row (#match? @row "^(test_case|case(::[a-z0-9_]+)?)[(]"))
