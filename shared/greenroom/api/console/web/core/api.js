// Requests to the console's own routes. The cookie is the only credential.

import { parse, stringify } from "./json.js";
import { label } from "./words.js";

const THROTTLED = [429, 500, 503];
const RETRIES_MS = [300, 1200];

const NO_ANSWER = "Greenroom did not answer. Check whether it went through, then try again.";
// How a connected tool's validator quotes a regular expression.
const UNMATCHED = / does not match ".*"/g;

/** The server words its errors for agents. This names fields as the forms do. */
function forPeople({ error, code, details }) {
  if (code !== "invalid_input" || !Array.isArray(details) || !details.every((each) => each.field))
    return details?.plain ?? error ?? NO_ANSWER;
  const title = (field) => label(field.split(".").findLast((part) => !/^\d+$/.test(part)) ?? field);
  // Whatever else the message says, such as which rule it is about, stays.
  const reword = (message, { field, problem, plain = problem }) =>
    message.replace(`${field}: ${problem}`, () => `${title(field)}: ${plain}`);
  return details.reduce(reword, error);
}

export class Refusal extends Error {
  constructor({ error, code, details }) {
    super(
      forPeople({ error, code, details }).replace(UNMATCHED, " is not in the form that it needs"),
    );
    Object.assign(this, { code, details });
  }
}

/** `body` is sent as it is if it is a file, and otherwise as JSON. */
export async function request(method, path, body) {
  const file = body instanceof Blob;
  const options = {
    method,
    headers: { "Content-Type": file ? "application/octet-stream" : "application/json" },
    body: file ? body : stringify(body),
  };
  const send = () => fetch(`api/console/${path}`, options).catch(() => null);
  let reply = await send();
  // Only a read is safe to send again.
  for (const ms of method === "GET" ? RETRIES_MS : []) {
    if (!THROTTLED.includes(reply?.status)) break;
    await new Promise((resume) => setTimeout(resume, ms));
    reply = await send();
  }
  const answer = await reply
    ?.text()
    .then(parse)
    .catch(() => undefined);
  if (!reply?.ok || answer === undefined) throw new Refusal(answer ?? {});
  return answer;
}
