// Makes tool calls through the official SDK's client, and prints what it got.
// Arguments: the calls as JSON, and then the server's command.
import { createRequire } from "node:module";

// Unlike import, require looks in NODE_PATH.
const require = createRequire(import.meta.url);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const [calls, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(new StdioClientTransport({ command, args }));
await client.ping();
const { tools } = await client.listTools();
const results = await Promise.all(
  JSON.parse(calls).map(([name, given]) => client.callTool({ name, arguments: given }).catch(({ code }) => ({ code }))),
);
console.log(JSON.stringify({ server: client.getServerVersion(), tools, results, errors }));
await client.close();
