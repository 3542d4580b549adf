(public_field_definition name: (_) @name value: (arrow_function) @value) @function
(function_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name "=" @body) @type
(internal_module name: (_) @name) @module
(module name: (_) @name) @module

"declare" @prefix
(type_identifier) @reference
