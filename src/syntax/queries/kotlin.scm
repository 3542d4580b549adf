(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @function
(anonymous_initializer "init" @name (block) @body) @function
(property_declaration (variable_declaration . (identifier) @name) (getter) @body) @function
(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @type
(object_declaration name: (_) @name (class_body)? @body) @type
(type_alias type: (_) @name) @type
(companion_object "companion" @name (class_body) @body) @module
(source_file (property_declaration (variable_declaration . (identifier) @name) "=" @body) @constant)

[(lambda_literal) (anonymous_function)] @closure
(identifier) @reference
