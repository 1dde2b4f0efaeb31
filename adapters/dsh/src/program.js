import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import { withHome } from "./home.js";
import { hasRuntime, unpackRuntime } from "./runtime.js";

const run = promisify(execFile);
const ON_WINDOWS = process.platform === "win32";
// With -P, no file in the working folder can stand in for one of Foveal's imports.
const AS_MODULE = ["-P", "-m", "foveal"];
const HAS_FOVEAL = "import importlib.util as u, sys; sys.exit(not u.find_spec('foveal'))";
export const LAST_WORDS = 600;

/**
 * The command that starts Foveal. If there is none, the plugin's own copy is set up.
 * @param {Pick<PluginSettings, "cliPath" | "pythonBin">} settings
 * @param {(setting: keyof PluginSettings) => string} nameOf
 * @param {() => void} onSetUp called if Foveal has to be installed first
 * @returns {Promise<string[]>}
 */
export async function findFoveal({ cliPath, pythonBin }, nameOf, onSetUp) {
  const python = withHome(pythonBin);

  /** @param {string} checkout */
  async function setUp(checkout) {
    if (!existsSync(join(checkout, "scripts", "set_up.py"))) {
      throw new Error(`${checkout} holds no copy of Foveal. Check ${nameOf("cliPath")}.`);
    }
    if (!existsSync(join(checkout, ".venv", "foveal.stamp"))) onSetUp();
    const chosen = python || (ON_WINDOWS ? "py" : "python3");
    try {
      await run(chosen, ["-m", "scripts.set_up"], { cwd: checkout, windowsHide: true });
    } catch (/** @type {Untyped} */ error) {
      throw new Error(
        `Foveal could not be set up with ${chosen}. It needs the network, and Python 3.11 or ` +
          `newer as ${nameOf("pythonBin")}. ${(error.stderr || error.message).slice(-LAST_WORDS)}`,
      );
    }
    const own = join(checkout, ".venv", ON_WINDOWS ? "Scripts/python.exe" : "bin/python");
    return [own, ...AS_MODULE];
  }

  const named = withHome(cliPath || process.env.FOVEAL_CLI || "");
  // vision-translation's settings name the cli.py of a checkout.
  if (named.endsWith(".py")) return setUp(dirname(resolve(named)));
  if (named) return [named];
  if (python && (await succeeds(python, ["-P", "-c", HAS_FOVEAL]))) return [python, ...AS_MODULE];
  const installed = hasRuntime() ? undefined : onPath("foveal");
  return installed ? [installed] : setUp(await unpackRuntime());
}

/** @param {string} program @param {string[]} words */
function succeeds(program, words) {
  return run(program, words, { windowsHide: true }).then(Boolean, () => false);
}

/** @param {string} name */
function onPath(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, ON_WINDOWS ? `${name}.exe` : name))
    .find((path) => existsSync(path) && statSync(path).isFile());
}
