/** @import { Failure } from "./types.js" */
import { byId, typed } from "./dom.js";

const TOKEN = "foveal-token";
const NO_ANSWER = "The server does not answer. Check that `foveal serve` is running.";

/** @type {Promise<void> | undefined} */
let signingIn;

/**
 * Asks for the token when the server wants one, and throws on any other failure.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function call(path, options = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = new Headers(options.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (token === sessionStorage.getItem(TOKEN)) {
      signingIn ??= signIn(token !== null);
      await signingIn;
    }
    return call(path, options);
  }
  /** @type {Failure | null} */
  const failure = await response.json().catch(() => null);
  throw new Error(failure?.error?.message ?? `The server answered ${response.status}.`);
}

/**
 * Yields each line of a response as JSON, as soon as it has arrived.
 * @param {Response} response
 */
export async function* jsonLines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { value, done } = await reader.read().catch(() => {
      throw new Error(NO_ANSWER);
    });
    if (done) return;
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {boolean} wasWrong */
async function signIn(wasWrong) {
  const [dialog, field] = [typed("sign-in", HTMLDialogElement), typed("token", HTMLInputElement)];
  const advice = "It is the server’s FOVEAL_TOKEN, and is kept until this tab closes.";
  byId("sign-in-note").textContent = wasWrong ? `That token is wrong. ${advice}` : advice;
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (field.validity.valid) sessionStorage.setItem(TOKEN, field.value.trim());
  field.value = "";
  signingIn = undefined;
}
