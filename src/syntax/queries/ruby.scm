(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @module
(assignment left: (constant) @name "=" @body) @constant

[(do_block) (block)] @closure
[(identifier) (constant)] @reference
