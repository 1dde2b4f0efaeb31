// Puts Foveal's source into the tarball, so that the plugin can set it up where none is installed.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

const NEEDED = [
  "LICENSE",
  "README.md",
  "constraints.txt",
  "pyproject.toml",
  "scripts/environment.py",
  "scripts/set_up.py",
  "scripts/__init__.py",
  "src",
];
const core = new URL("core/", import.meta.url);

rmSync(core, { recursive: true, force: true });
if (process.argv[2] === "add") {
  for (const name of NEEDED) {
    cpSync(new URL(`../../${name}`, import.meta.url), new URL(name, core), {
      recursive: true,
      filter: (path) => !path.endsWith("__pycache__"),
    });
  }
  const hash = createHash("sha256");
  for (const folder of [core, new URL("src/", import.meta.url)]) {
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
      const file = new URL(name, folder);
      if (statSync(file).isFile()) hash.update(name).update(readFileSync(file));
    }
  }
  writeFileSync(new URL("build-id", core), hash.digest("hex").slice(0, 12));
}
