// node provider.mjs REDIRECT_URI: oidc-provider on loopback. It prints its issuer, and takes orders
// from the test at /control/.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { decodeJwt, importJWK, SignJWT } from "jose";
import Provider from "oidc-provider";

const LOGIN = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
<main><form><label>Email <input name="email"></label><button>Log in</button></form></main>`;

const server = createServer(answer);
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
// Another site than Greenroom's 127.0.0.1, so that the browser applies its SameSite rules.
const issuer = `http://localhost:${server.address().port}`;
let key;
let provider;
let fault = null;
rotateKey();
process.stdout.write(`${issuer}\n`);

function rotateKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  key = { ...privateKey.export({ format: "jwk" }), kid: randomUUID() };
  provider = new Provider(issuer, {
    clients: [
      { client_id: "greenroom", client_secret: "made up+secret", redirect_uris: [process.argv[2]] },
    ],
    jwks: { keys: [key] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], groups: ["groups"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, email) => ({
      accountId: email,
      claims: () => ({
        sub: email,
        email,
        email_verified: !email.startsWith("unverified"),
        groups: email.startsWith("finance") ? ["Finance team"] : [],
      }),
    }),
  });
  provider.use(async (context, next) => {
    await next();
    if (fault !== "audience" || !context.body?.id_token) return;
    context.body.id_token = await new SignJWT(decodeJwt(context.body.id_token))
      .setAudience("another-application")
      .setProtectedHeader({ alg: "RS256", kid: key.kid })
      .sign(await importJWK(key, "RS256"));
  });
}

async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, issuer);
  const [, area, order] = pathname.split("/");
  if (area === "control") {
    if (order === "rotate") rotateKey();
    else fault = order;
    return response.end();
  }
  if (fault === "down") return request.socket.destroy();
  if (area !== "interaction") return provider.callback()(request, response);
  const accountId = searchParams.get("email");
  if (!accountId) return response.setHeader("Content-Type", "text/html").end(LOGIN);
  const grant = new provider.Grant({ accountId, clientId: "greenroom" });
  grant.addOIDCScope("openid email groups");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}
