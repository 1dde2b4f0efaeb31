import { readFileSync } from "node:fs";

/**
 * The core's tools and choices, as scripts/plugin_schema.py wrote them down.
 * @type {{ tools: Record<string, Untyped>, choices: Record<"backend" | "ocr", string[]> }}
 */
export const SCHEMA = JSON.parse(readFileSync(new URL("../schema.json", import.meta.url), "utf8"));
