// Holds each query in src/forge/github/queries/ against GitHub's published schema: `make schema`.
import { readFileSync, readdirSync } from "node:fs";
import { schema as published } from "@octokit/graphql-schema";
import {
  NoDeprecatedCustomRule,
  buildClientSchema,
  parse,
  specifiedRules,
  validate,
} from "graphql";

const FRAGMENT = "comment_fields.graphql";

const folder = new URL("../../src/forge/github/queries/", import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), "utf8");
const schema = buildClientSchema(published.json);
const faultsOf = (document) =>
  validate(schema, parse(document), [...specifiedRules, NoDeprecatedCustomRule]);

if (faultsOf("{ viewer { noSuchField } }").length === 0) {
  throw new Error("a wrong query passed, so this check proves nothing");
}

const names = readdirSync(folder).filter((name) => name !== FRAGMENT);
for (const name of names) {
  const query = read(name);
  const document = query.includes("...CommentFields") ? query + read(FRAGMENT) : query;
  for (const fault of faultsOf(document)) {
    console.error(`${name}: ${fault.message}`);
    process.exitCode = 1;
  }
}
console.log(`Checked ${names.length} queries against GitHub's schema.`);
