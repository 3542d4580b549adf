// Describes JavaScript and TypeScript files with the package `typescript`, from NODE_PATH.
// `described.rs` has the shapes of the input and the output.
const fs = require("fs");
const ts = require("typescript");

const TEST = /^(x?it|x?test)(\.(only|skip|todo|fixme|fails|concurrent|each|skipIf|runIf))*$/;
const GROUP = /^(x?describe|context|test\.describe)(\.\w+)*$/;
const SKIP = /^x|\.(only|skip|todo|fixme|fails|skipIf|runIf)\b/;
const CHECK = /^(expect|assert|should)|\.(expect|should)\b/;

function children(node) {
  const found = [];
  ts.forEachChild(node, (child) => void found.push(child));
  return found;
}

function descendants(node) {
  return [node, ...children(node).flatMap(descendants)];
}

// A tree without its layout, quotes and parentheses.
function shape(node) {
  if (ts.isParenthesizedExpression(node)) return shape(node.expression);
  return `${node.kind}${node.operator ?? ""}(${node.text ?? children(node).map(shape)})`;
}

// `a.b.c`, for `a.b(1).c(2)`.
function chain(node) {
  if (ts.isCallExpression(node)) return chain(node.expression);
  if (ts.isTaggedTemplateExpression(node)) return chain(node.tag);
  if (ts.isPropertyAccessExpression(node)) return `${chain(node.expression)}.${node.name.text}`;
  return node.kind === ts.SyntaxKind.ThisKeyword ? "this" : (node.text ?? "");
}

function assertions(node) {
  const isChain = ts.isCallExpression(node) || ts.isPropertyAccessExpression(node);
  if (isChain && CHECK.test(chain(node))) return [shape(node)];
  return children(node).flatMap(assertions);
}

// The rows of the table in `it.each([…])("a", …)`.
function cases(call) {
  const table = chain(call).endsWith(".each") ? call.expression.arguments?.[0] : undefined;
  return table && (ts.isAsExpression(table) ? table.expression : table).elements?.length;
}

function tests(node, group, isSkipped) {
  const callee = ts.isCallExpression(node) ? chain(node.expression) : "";
  const [title, ...rest] = node.arguments ?? [];
  const body = rest.find(ts.isFunctionLike);
  const isNamed = title && (body || ts.isStringLiteralLike(title));
  if (!isNamed || !(TEST.test(callee) || GROUP.test(callee))) {
    return children(node).flatMap((child) => tests(child, group, isSkipped));
  }
  const name = title.text ?? title.getText().replace(/^`|`$/g, "");
  isSkipped ||= SKIP.test(callee);
  if (GROUP.test(callee)) return body ? tests(body, [...group, name], isSkipped) : [];
  const calls = descendants(body ?? title).filter(ts.isCallExpression);
  const skipsItself = calls.some((it) => /^(this|test|ctx|t)\.skip$/.test(chain(it)));
  return {
    name,
    group,
    is_skipped: isSkipped || skipsItself || !rest.length,
    body: body ? shape(body) : "",
    assertions: body ? assertions(body) : [],
    cases: cases(node),
  };
}

function describe([path, text]) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length > 0) return null;
  const declarations = file.statements.flatMap((it) => it.declarationList?.declarations ?? it);
  const names = (list) => list.flatMap((it) => it.name?.text ?? []);
  // Another file can use only what a module exports.
  const isOwn = (it) =>
    ts.isExternalModule(file)
      ? !(ts.getCombinedModifierFlags(it) & ts.ModifierFlags.Export)
      : /^require\b/.test(it.initializer?.getText() ?? "");
  const own = ts.isExternalModule(file) ? names(declarations.filter(isOwn)) : [];
  const identifiers = descendants(file).filter(ts.isIdentifier).map((it) => it.text);
  const isTestFile = /(^|\/)(test|__tests__)\/|\.(test|spec)\./.test(path);
  return {
    defined: names(declarations.filter((it) => !isOwn(it))),
    used: identifiers.filter((name) => !own.includes(name)),
    tests: isTestFile ? tests(file, [], false) : [],
  };
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(describe)));
