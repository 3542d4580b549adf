; What JavaScript and TypeScript share.

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression)] @value) @function
(assignment_expression
  left: [(identifier) @name (_ property: (_) @name)]
  right: [(arrow_function) (function_expression)] @value) @function
(pair
  key: (_) @name
  value: [(arrow_function) (function_expression)] @value) @function
(class_declaration name: (_) @name) @type
(program (lexical_declaration (variable_declarator name: (identifier) @name "=" @body) @constant))
(program (variable_declaration (variable_declarator name: (identifier) @name "=" @body) @constant))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name "=" @body) @constant))

["export" "default" "const" "let" "var" (decorator)] @prefix
[(arrow_function) (function_expression)] @closure
[
  (identifier)
  (property_identifier)
  (shorthand_property_identifier)
  (shorthand_property_identifier_pattern)
] @reference
((method_definition name: (_) @private) @_method (#match? @_method "^(#|_|private |constructor)"))

((throw_statement) @stub (#match? @stub "(?i-u)not[ _]?(yet )?implemented|unimplemented|\\btodo\\b"))

; Tests: Jest, Vitest, Mocha, Jasmine, Playwright, AVA, `node:test` and Deno.
; The callee may have modifiers and a table, as in `it.concurrent.each([…])`, or be `(isSlow ? it.skip : it)`.

((call_expression
  function: (_) @_callee
  arguments: [
    (arguments . [(string) (template_string)] @name)
    (_ . (_) @name [(arrow_function) (function_expression)] @body)
  ]) @test
  (#match? @_callee "^([xf]?it|x?test|x?specify|t[.]test|Deno[.]test)(\\s*[.](only|skip|todo|fixme|ignore|fail|fails|failing|concurrent|sequential|serial))*($|\\s*[.](each|for|skipIf|runIf|if)[(`<])|^[(][^{]*[?:]\\s*(it|test)\\s*[:)]")
  (#set! test_files "(^|[/._-])(tests?|specs?|e2e|cy)([.][^/]*$|/|[_-])|__tests__/|(Test|Spec)s?[.][^/]*$"))
((call_expression
  function: (_) @_callee
  arguments: (_ . (_) @name [(arrow_function) (function_expression)] @body)) @module
  (#match? @_callee "^([xf]?describe|x?context|suite|test[.]describe)([.][a-zA-Z]+)*($|[(`<])|^[(][^{]*[?:]\\s*describe\\s*[:)]"))

((member_expression) @skip
  (#match? @skip "^((it|test|specify|describe|context|suite|this|t|ctx)([.](describe|concurrent|sequential|serial))*|Deno[.]test)\\s*[?]?[.](skip|todo|fixme|ignore|skipIf|runIf)$"))
((member_expression) @expected_failure (#match? @expected_failure "^(it|test)([.][a-z]+)*\\s*[.]fail(s|ing)?$"))
((member_expression) @focus (#match? @focus "^(it|test|specify|describe|context|suite|Deno)([.][a-z]+)*\\s*[.]only$"))
((identifier) @skip (#any-of? @skip "xit" "xtest" "xspecify" "xdescribe" "xcontext"))
((call_expression function: (identifier) @focus) @_call
  (#any-of? @focus "fit" "fdescribe")
  (#match? @_call "^[a-z]+[(]\\s*['\"`]"))
; The statements after a `return` never run.
(_ (return_statement) @skip . (expression_statement))
; Mocha skips a test that has no body.
((call_expression function: (identifier) @_callee arguments: (_ . (string) .)) @skip
  (#any-of? @_callee "it" "specify"))
((call_expression function: (identifier) @_callee arguments: (_ (object (_ key: (_) @_key) @skip)))
  (#any-of? @_callee "it" "test" "describe" "suite")
  (#any-of? @_key "skip" "todo")
  (#not-match? @skip "false$"))
((call_expression function: (identifier) @_callee arguments: (_ (object (pair) @focus)))
  (#any-of? @_callee "it" "test" "describe" "suite")
  (#match? @focus "^only: *true$"))

((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^((t[.]|chai[.])?(expect|assert)[A-Za-z]*([.][A-Za-z]+)*|should([.][A-Za-z]+)+|t[.](is|not|ok|notOk|true|false|truthy|falsy|like|same|equal|deepEqual|notDeepEqual|throws|throwsAsync|regex|snapshot))$"))
; `a.should.equal(b)`, and SuperTest's `request(app).get("/").expect(200)`.
((member_expression) @assertion (#match? @assertion "[.]\\s*(should|expect)$"))

; A table of cases may be written `[…] as const`.
((call_expression
  function: (_) @_callee
  arguments: (_ . [(array) @table (_ . (array) @table "as") (identifier) @table_name]))
  (#match? @_callee "^(it|test|describe)(\\s*[.][a-z]+)*\\s*[.](each|for)$"))
(variable_declarator name: (identifier) @name value: [(array) @list (_ . (array) @list "as")])
