(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name . _ @body) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(mod_item name: (_) @name body: (_)) @module
(impl_item type: (generic_type type: (_) @name)) @module
(impl_item type: [(type_identifier) (scoped_type_identifier) (reference_type) (primitive_type)] @name) @module
(const_item name: (_) @name "=" @body) @constant
(static_item name: (_) @name "=" @body) @constant

(attribute_item) @prefix
(closure_expression) @closure
[(identifier) (type_identifier) (field_identifier)] @reference
