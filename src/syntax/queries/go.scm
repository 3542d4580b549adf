(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(type_spec name: (_) @name type: (_) @body) @type
(type_alias name: (_) @name) @type
(source_file (const_declaration (const_spec . (identifier) @name "="? @body) @constant))
(source_file (var_declaration (var_spec . (identifier) @name "="? @body) @constant))
(source_file (var_declaration (var_spec_list (var_spec . (identifier) @name "="? @body) @constant)))

["type" "const" "var"] @prefix
(func_literal) @closure
[(identifier) (type_identifier) (field_identifier)] @reference
