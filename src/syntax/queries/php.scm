(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(namespace_definition name: (_) @name body: (_)) @module
(const_declaration (const_element . (name) @name "=" @body)) @constant

[(anonymous_function) (arrow_function)] @closure
(name) @reference
