; C++ has these patterns too.

(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator (function_declarator declarator: (identifier) @name))
    (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))
  ]) @function
(preproc_function_def name: (_) @name value: (_) @body) @function
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition declarator: (type_identifier) @name) @type
(preproc_def name: (_) @name value: (_) @body) @constant
(translation_unit
  (declaration
    (init_declarator declarator: [(identifier) @name (_ declarator: (identifier) @name)] "=" @body)) @constant)

[(identifier) (type_identifier) (field_identifier)] @reference
