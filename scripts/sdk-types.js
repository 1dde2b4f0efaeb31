// Writes the SDK's types from the service's schemas. With --check, only compares.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";

const at = (/** @type {string} */ path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const TARGET = at("adapters/typescript/src/schema.ts");
const PYTHON = at(process.platform === "win32" ? ".venv/Scripts/python.exe" : ".venv/bin/python");
const DUMP = "import json, foveal.bridges.http.openapi as o; print(json.dumps(o.schemas()))";

const schemas = JSON.parse(execFileSync(PYTHON, ["-c", DUMP], { encoding: "utf8" }));
const roots = ["Request", "Analysis", "Failure"];
const types = await compile(
  {
    anyOf: roots.map((name) => ({ $ref: `#/components/schemas/${name}` })),
    components: { schemas },
  },
  "Message",
  {
    additionalProperties: false,
    bannerComment: "// Generated from Foveal's schemas by `npm run types`. Do not edit.",
    ignoreMinAndMaxItems: true,
  },
);

if (!process.argv.includes("--check")) {
  writeFileSync(TARGET, types);
} else if (readFileSync(TARGET, "utf8") !== types) {
  console.error("The SDK's types are out of date. Run: npm run types");
  process.exitCode = 1;
}
