// Stands in for `foveal mcp`. It answers with its process id and the call, or does as it is told.
import { createInterface } from "node:readline";

createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const reply = (/** @type {object} */ result) => console.log(JSON.stringify({ id, result }));
  if (method === "initialize") reply({ serverInfo: { version: "0" } });
  if (method !== "tools/call") return;
  const { question } = params.arguments;
  const content = [{ text: JSON.stringify({ pid: process.pid, ...params }) }];
  if (question === "crash") process.exit(3);
  if (question === "slow") setTimeout(reply, 200, { content });
  else if (question !== "hang") reply({ content, isError: question === "fail" });
});
