(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name "=" @body) @constant)
(program (declaration_command (variable_assignment name: (variable_name) @name "=" @body)) @constant)

(command_name (word) @reference)
(variable_name) @reference
