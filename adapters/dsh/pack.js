// Puts Foveal's source into the tarball, so that the plugin can set it up where none is installed.
import { cpSync, rmSync } from "node:fs";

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
for (const name of process.argv[2] === "add" ? NEEDED : []) {
  cpSync(new URL(`../../${name}`, import.meta.url), new URL(name, core), {
    recursive: true,
    filter: (path) => !path.endsWith("__pycache__"),
  });
}
