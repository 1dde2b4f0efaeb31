/**
 * A throw while a plugin loads stops all of dsh 0.1, so a clash becomes a warning.
 * @param {HostContext} ctx
 * @param {string} what
 * @param {() => unknown} register
 * @returns whether it worked
 */
export function guard(ctx, what, register) {
  try {
    register();
    return true;
  } catch (error) {
    const warning = `Foveal could not register ${what}: ${messageOf(error)}`;
    ctx.logger.warn(warning);
    console.warn(warning); // dsh's log is not shown in the terminal.
    return false;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
