(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(destructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(operator_declaration operator: _ @name) @function
(property_declaration name: (_) @name . (_) @body) @function
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @function
(class_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(delegate_declaration name: (_) @name) @type
(namespace_declaration name: (_) @name) @module
((field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name "=" @body))) @constant
  (#any-of? @_modifier "const" "static"))

(lambda_expression) @closure
(identifier) @reference
((method_declaration (modifier) @private) (#eq? @private "private"))

([(throw_statement) (throw_expression)] @stub (#match? @stub "NotImplementedException"))

; Tests: xUnit, NUnit and MSTest, with FluentAssertions, Shouldly, Moq and NSubstitute.

((attribute name: (_) @test_sign)
  (#match? @test_sign "(Fact|Theory)$|(^|[.])(Test|TestCase|TestCaseSource|TestMethod|DataTestMethod)$"))
((class_declaration name: (_) @uncollected) @_class
  (#match? @_class "\\[(Data)?TestMethod")
  (#not-match? @_class "TestClass\\b|(abstract|partial) class"))
; The grammar does not say where an `#if` ends, so only its first member is known to be in it.
(((preproc_if condition: (boolean_literal) @_condition) . (_) @dead_code) (#eq? @_condition "false"))

((attribute name: (_) @setup) (#any-of? @setup "SetUp" "OneTimeSetUp" "TestInitialize"))
((attribute name: (_) @_name) @skip (#any-of? @_name "Ignore" "Explicit"))
((attribute_argument name: (_) @_name) @skip (#any-of? @_name "Skip" "Ignore" "Explicit"))
((invocation_expression function: (_) @skip) (#match? @skip "^(Assert[.](Ignore|Inconclusive|Skip)|Skip[.]If|Assume[.])"))
((attribute name: (_) @_name) @expected_error (#eq? @_name "ExpectedException"))

((invocation_expression function: (_) @_callee) @assertion
  (#match? @_callee "^(Classic|Collection|String)?Assert")
  (#not-match? @_callee "^Assert[.](Ignore|Inconclusive|Skip|Multiple)"))
((invocation_expression
  function: [(member_access_expression name: (_) @_name) (member_binding_expression name: (_) @_name)]) @assertion
  (#match? @_name "^(Should($|[A-Z])|Verify($|All$|No)|(DidNot)?Received?($|WithAny))"))

((attribute name: (_) @_name) @row (#any-of? @_name "InlineData" "TestCase" "DataRow"))
