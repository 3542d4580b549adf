(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name "=" @body) @constant)
(program (declaration_command (variable_assignment name: (variable_name) @name "=" @body)) @constant)

(command_name (word) @reference)
(variable_name) @reference

; Tests: Bats and shUnit2. To this grammar, `@test "a" {` and `}` are two commands.

((command name: (_) @_command argument: (_) @name . argument: (word) @opener @body) @test
  (#eq? @_command "@test")
  (#eq? @opener "{"))
((command name: (_) @closer) (#eq? @closer "}"))
((function_definition name: (_) @test_sign @replaceable)
  (#match? @test_sign "^test($|[A-Z_])")
  (#set! test_files "[.]bats$|(?i-u)test"))

((function_definition name: (_) @setup) (#any-of? @setup "setup" "setup_file" "setUp"))
((command name: (_) @skip) (#any-of? @skip "skip" "startSkipping"))
((comment) @focus (#match? @focus "^# *bats (test|file)_tags=.*bats:focus"))

((command name: (_) @_command) @assertion (#match? @_command "^(assert|refute|fail$)"))
; Bats fails a test at any command that fails, so a condition on its own is an assertion.
(program [(test_command) (list . (test_command))] @assertion)
((program (pipeline (command name: (_) @_command) .) @assertion) (#eq? @_command "grep"))
