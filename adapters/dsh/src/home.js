import { homedir } from "node:os";
import { join, resolve } from "node:path";

/**
 * A path in the plugin's own folder, which outlives an update of the package.
 * @param {string[]} names
 */
export function ownPath(...names) {
  const home = withHome(process.env.DSH_HOME?.trim() || "~/.dsh");
  return join(resolve(home), "foveal", ...names);
}

/** @param {string} path */
export function withHome(path) {
  return path.replace(/^~(?=[/\\])/, () => homedir());
}
