// node oauth_client.mjs URL: sign in, call a tool, refresh and call it again, with the TypeScript
// SDK. It prints the address to open, and then what happened.
import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const listener = createServer().listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/callback`;
const print = (line) => process.stdout.write(`${line}\n`);

const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Sample client", redirect_uris: [redirectUrl] },
  redirectToAuthorization: print,
};
const kept = {};
for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
  authProvider[name] = () => kept[name];
  authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => {
    kept[name] = value;
  };
}
const newTransport = () =>
  new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" });

const first = newTransport();
const callback = once(listener, "request");
await newClient()
  .connect(first)
  .catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
const [request, response] = await callback;
response.setHeader("Connection", "close").end("Signed in.");
listener.close();
await first.finishAuth(new URL(request.url, redirectUrl).searchParams);

const client = newClient();
await client.connect(newTransport());
const seen = { proposals: [], refresh_tokens: [] };
for (const _ of [1, 2]) {
  const call = { name: "cancel_round", arguments: { idempotency_key: "once" } };
  seen.proposals.push((await client.callTool(call)).structuredContent.proposal_id);
  seen.refresh_tokens.push(kept.tokens.refresh_token);
  // The SDK refreshes when it gets a 401, as it would an hour from now.
  kept.tokens.access_token = "expired";
}
print(JSON.stringify(seen));
process.exit();
