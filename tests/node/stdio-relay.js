// The conformance suite only takes a URL. This prints one, and passes each session's messages
// unchanged to a process of its own. Arguments: the command that starts it.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const [command, ...args] = process.argv.slice(2);
/** @type {Map<unknown, StreamableHTTPServerTransport>} */
const sessions = new Map();

async function openSession() {
  const id = randomUUID();
  const near = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
  const far = new StdioClientTransport({ command, args, env: Object(process.env) });
  near.onmessage = (message) => far.send(message);
  far.onmessage = (message) => near.send(message);
  await far.start();
  sessions.set(id, near);
  return near;
}

const server = createServer(async (request, response) => {
  const session = sessions.get(request.headers["mcp-session-id"]) ?? (await openSession());
  await session.handleRequest(request, response);
});
server.listen(0, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${Object(server.address()).port}/mcp`);
});
