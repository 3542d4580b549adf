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
