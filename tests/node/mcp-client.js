// The official TypeScript client. Arguments: an image, then a URL or the command that starts Foveal.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [image, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(
  command.startsWith("http:")
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args, env: Object(process.env) }),
);

let reports = 0;
const { tools } = await client.listTools();
const analyzed = await client.callTool(
  { name: "vision_analyze", arguments: { images: [image] } },
  undefined,
  { onprogress: () => reports++ },
);
const translated = await client.callTool({ name: "vision_translate", arguments: { image } });
const failed = await client.callTool({ name: "vision_translate", arguments: {} });
await client.close();
const names = tools.map((tool) => tool.name);
console.log(JSON.stringify({ names, analyzed, translated, failed, reports }));
