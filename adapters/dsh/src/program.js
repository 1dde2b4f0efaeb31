import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const run = promisify(execFile);
const ON_WINDOWS = process.platform === "win32";
const BUNDLED = fileURLToPath(new URL("../core", import.meta.url));
// With -P, no file in the working folder can stand in for one of Foveal's imports.
const AS_MODULE = ["-P", "-m", "foveal"];
const HAS_FOVEAL = "import importlib.util as u, sys; sys.exit(not u.find_spec('foveal'))";
export const LAST_WORDS = 600;

/**
 * The command that starts Foveal. If there is none, the plugin's own copy is set up.
 * @param {Pick<PluginSettings, "cliPath" | "pythonBin">} settings
 * @returns {Promise<string[]>}
 */
export async function findFoveal({ cliPath, pythonBin }) {
  const python = withHome(pythonBin);
  const named = withHome(cliPath || process.env.FOVEAL_CLI || "");
  // vision-translation's settings name the cli.py of a checkout.
  if (named.endsWith(".py")) return setUp(dirname(resolve(named)), python);
  if (named) return [named];
  if (python && (await succeeds(python, ["-P", "-c", HAS_FOVEAL]))) return [python, ...AS_MODULE];
  const installed = existsSync(join(BUNDLED, ".venv")) ? undefined : onPath("foveal");
  return installed ? [installed] : setUp(BUNDLED, python);
}

/** @param {string} checkout @param {string} chosenPython */
async function setUp(checkout, chosenPython) {
  if (!existsSync(join(checkout, "scripts", "set_up.py"))) {
    throw new Error(`${checkout} holds no copy of Foveal. Set cliPath to the foveal program.`);
  }
  const python = chosenPython || (ON_WINDOWS ? "py" : "python3");
  try {
    await run(python, ["-m", "scripts.set_up"], { cwd: checkout, windowsHide: true });
  } catch (/** @type {Untyped} */ error) {
    throw new Error(
      `Foveal could not be set up with ${python}. Set pythonBin to Python 3.11 or newer, or ` +
        `cliPath to an installed foveal. ${(error.stderr || error.message).slice(-LAST_WORDS)}`,
    );
  }
  return [join(checkout, ".venv", ON_WINDOWS ? "Scripts/python.exe" : "bin/python"), ...AS_MODULE];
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

/** @param {string} path */
function withHome(path) {
  return path.replace(/^~(?=[/\\])/, () => homedir());
}
