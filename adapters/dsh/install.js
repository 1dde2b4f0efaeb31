// Installs or updates the plugin: node adapters/dsh/install.js [PROFILE]
// pnpm knows a tarball by its path, so each build needs a name of its own.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ownPath } from "./src/home.js";

const profile = process.argv[2] ?? "web";
const scratch = mkdtempSync(join(tmpdir(), "foveal-"));
try {
  if (!/^\w[\w.-]*$/.test(profile)) throw new Error("Give a profile's name, such as web.");
  execSync("npm pack --silent", {
    cwd: fileURLToPath(new URL(".", import.meta.url)),
    env: { ...process.env, npm_config_pack_destination: scratch },
  });
  const [packed] = readdirSync(scratch);
  const data = readFileSync(join(scratch, packed));
  const digest = createHash("sha256").update(data).digest("hex").slice(0, 12);
  const name = packed.replace(/\.tgz$/, `-${digest}.tgz`);
  mkdirSync(ownPath("packages"), { recursive: true });
  writeFileSync(ownPath("packages", name), data);
  execSync(`dsh plugin --profile ${profile} add ./${name}`, {
    cwd: ownPath("packages"),
    stdio: "inherit",
  });
  console.log(`Foveal is in the profile ${profile}. If dsh is running, restart it.`);
} catch (/** @type {Untyped} */ error) {
  console.error(`Foveal was not installed. It needs npm, pnpm and dsh on PATH. ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
