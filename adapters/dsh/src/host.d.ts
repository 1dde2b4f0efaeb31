/** The parts of dsh that the plugin uses. dsh supplies them at run time, in two versions. */

// biome-ignore lint/suspicious/noExplicitAny: dsh's own types are not installed with the plugin.
type Untyped = any;

declare module "@deepseek-ai/schemastery" {
  const z: Untyped;
  export default z;
}

interface Window {
  __ModuleLoader__: { load(module: { id: string; factory(load: Untyped): object }): void };
}

interface HostContext {
  get(service: string): Untyped;
  inject(services: string[], start: (scope: HostContext) => void): void;
  effect(start: () => () => void): void;
  on(event: string, listener: (...args: Untyped[]) => unknown, options?: object): void;
  logger: { warn(message: string): void };
  [service: string]: Untyped;
}

interface Attachment {
  attachmentId: string;
  mediaType: string;
  bytes: number;
  width: number;
  height: number;
}

interface Block {
  type: string;
  text?: string;
  attachment?: Attachment;
  content?: Block[];
}

interface Message {
  id?: string;
  role: string;
  content: Block[];
  source?: { provider?: string };
}

interface ModelChoice {
  provider: string;
  model: string;
}

interface ModelInfo {
  provider: string;
  id: string;
  name: string;
  inputModalities?: string[];
}

interface PluginSettings {
  backend: string;
  model: string;
  baseUrl: string;
  ocr: string;
  mainModel: string;
  cliPath: string;
  pythonBin: string;
  toolCallTimeoutMs: number;
  pasteTimeoutMs: number;
}

/** Where an image stands in the request that holds it. */
interface Paste {
  signal?: AbortSignal;
  /** Set for a title or a summary. */
  purpose?: string;
  /** Whether no answer follows it yet. */
  isNew: boolean;
  /** The seconds that the request has spent on its other images. */
  waited: number;
}

interface ModelRequest extends ModelChoice {
  messages: Message[];
  signal?: AbortSignal;
  purpose?: string;
}
