// node sdk.js VARIANT URL TOKEN CALLS: a conversation through the TypeScript SDK, printed as JSON.
const [variant, url, token, calls] = process.argv.slice(2);

const { Client, StreamableHTTPClientTransport } =
  variant === "v1"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");

const options = variant === "v1" ? {} : { versionNegotiation: { mode: variant } };
const client = new Client({ name: "test", version: "1" }, options);
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
await client.connect(transport);

const { tools } = await client.listTools();
const results = [];
for (const [name, input] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: input }));
}
console.log(JSON.stringify({ version: transport.protocolVersion, tools, results }));
await client.close();
