// The plugin's own copy of Foveal. It runs from outside the package, which an update replaces.
import { existsSync, readFileSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ownPath } from "./home.js";

const BUNDLED = fileURLToPath(new URL("../core", import.meta.url));
const KEPT_UNUSED_MS = 14 * 24 * 3600 * 1000;
const LOADED_BUILD = installedBuild();

/** The hash that `pack.js` gave the installed package, or "" in a checkout. */
function installedBuild() {
  const path = join(BUNDLED, "build-id");
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Whether the package was updated or removed since dsh loaded it. */
export function isOutdated() {
  return installedBuild() !== LOADED_BUILD;
}

export function hasRuntime() {
  return existsSync(ownPath("runtime"));
}

/** Copies the packed source out if need be, and returns its folder. */
export async function unpackRuntime() {
  if (!LOADED_BUILD) return BUNDLED;
  const folder = ownPath("runtime", LOADED_BUILD);
  if (!existsSync(folder)) {
    if (isOutdated()) throw new Error("The Foveal plugin was updated or removed. Restart dsh.");
    await mkdir(ownPath("runtime"), { recursive: true });
    const draft = await mkdtemp(`${folder}-`);
    await cp(BUNDLED, draft, { recursive: true });
    // Another dsh may have been quicker.
    await rename(draft, folder).catch(() => rm(draft, { recursive: true }));
  }
  await noteUse();
  await removeUnused().catch(() => {});
  return folder;
}

/** Keeps this build's copy from being removed by another profile's plugin. */
export async function noteUse() {
  const now = new Date();
  if (LOADED_BUILD) await utimes(ownPath("runtime", LOADED_BUILD), now, now).catch(() => {});
}

async function removeUnused() {
  for (const name of await readdir(ownPath("runtime"))) {
    const folder = ownPath("runtime", name);
    if ((await stat(folder)).mtimeMs < Date.now() - KEPT_UNUSED_MS) {
      await rm(folder, { recursive: true });
    }
  }
}
