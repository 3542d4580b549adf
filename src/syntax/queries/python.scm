(function_definition name: (_) @name ":" @body) @function
(class_definition name: (_) @name ":" @body) @type
(type_alias_statement . (type) @name) @type
(module (expression_statement (assignment left: (identifier) @name "=" @body) @constant))

(decorator) @prefix
(identifier) @reference
