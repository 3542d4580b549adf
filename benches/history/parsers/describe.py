"""Describes Python files with `ast`. `described.rs` has the shapes of the input and the output."""

import ast
import json
import re
import sys

SKIP = re.compile(r"\b(skip|skipif|skipIf|skipUnless|skipTest|xfail|expectedFailure|importorskip)\b")
CHECK = re.compile(r"(^|\.)_?assert|^pytest\.(raises|warns|deprecated_call|fail)$")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def callees(node):
    return [ast.unparse(it.func) for it in ast.walk(node) if isinstance(it, ast.Call)]


def assertions(node):
    is_check = isinstance(node, ast.Call) and CHECK.search(ast.unparse(node.func))
    if is_check or isinstance(node, ast.Assert):
        return [ast.unparse(node)]
    return [it for child in ast.iter_child_nodes(node) for it in assertions(child)]


def marks(node):
    called = [it.func if isinstance(it, ast.Call) else it for it in node.decorator_list]
    return [ast.unparse(it) for it in called]


def table_sizes(node, values):
    calls = [it for it in node.decorator_list if isinstance(it, ast.Call) and len(it.args) > 1]
    tables = [it.args[1] for it in calls if ast.unparse(it.func).endswith("parametrize")]
    tables = [values.get(ast.unparse(it), it) for it in tables]
    return [len(it.elts) for it in tables if isinstance(it, (ast.List, ast.Tuple))]


def tests(body, group, outer_marks, values):
    assignments = [it for it in body if isinstance(it, ast.Assign)]
    outer_marks = outer_marks + [ast.unparse(it) for it in assignments if "pytestmark" in ast.unparse(it)]
    values = values | {ast.unparse(it.targets[0]): it.value for it in assignments}
    # A later definition takes the place of an earlier one.
    named = {it.name: it for it in body if isinstance(it, (*FUNCTIONS, ast.ClassDef))}
    for name, node in named.items():
        if isinstance(node, ast.ClassDef):
            if name.startswith("Test") or node.bases:
                yield from tests(node.body, group + [name], outer_marks + marks(node), values)
        elif name.startswith("test") and not any(it.endswith("fixture") for it in marks(node)):
            signs = outer_marks + marks(node) + callees(ast.Module(node.body, []))
            sizes = table_sizes(node, values)
            yield {
                "name": name,
                "group": group,
                "is_skipped": any(SKIP.search(it) for it in signs),
                "body": ast.unparse(node.body),
                "assertions": assertions(node),
                "cases": sum(sizes) if sizes else None,
            }


def describe(path, text):
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return None
    defined = [it.name for it in tree.body if isinstance(it, (*FUNCTIONS, ast.ClassDef))]
    for node in tree.body:
        if isinstance(node, ast.Assign):
            defined += [it.id for it in node.targets if isinstance(it, ast.Name)]
    used = [it.id for it in ast.walk(tree) if isinstance(it, ast.Name)]
    used += [it.attr for it in ast.walk(tree) if isinstance(it, ast.Attribute)]
    is_collected = re.search(r"(^|/)(test_[^/]*|[^/]*_test)\.py$", path)
    return {"defined": defined, "used": used, "tests": list(tests(tree.body, [], [], {})) if is_collected else []}


json.dump([describe(*file) for file in json.load(sys.stdin)], sys.stdout)
