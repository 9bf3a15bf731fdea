// Polling, for the console and packs' public pages.

import { parse } from "./json.js";

const EVERY_MS = 1000;
const SLOWEST_MS = 15_000;
const PATIENCE_MS = 10_000;
let skew = 0;

/** The server's clock. Deadlines are its, and this device's may be minutes off. */
export const now = () => Date.now() + skew;

/**
 * Calls `changed(body)` when the resource changes, and `answered(status)` after every attempt,
 * with 0 for no answer. A hidden tab makes no requests. Returns a function that polls at once.
 */
export function poll(url, { changed, answered, signal }) {
  let tag;
  let timer;
  let latest = 0;
  let failures = 0;

  async function look() {
    clearTimeout(timer);
    if (signal?.aborted || document.hidden) return;
    const turn = ++latest;
    const { status, etag, body } = await fetchChange(url, tag);
    if (turn !== latest || signal?.aborted) return;
    failures = status === 0 || status === 429 || status >= 500 ? failures + 1 : 0;
    timer = setTimeout(look, pause(failures));
    if (status !== 304) tag = etag;
    if (body) {
      skew = Date.parse(body.serverTime) - Date.now();
      changed(body);
    }
    answered(status);
  }

  document.addEventListener("visibilitychange", look, { signal });
  addEventListener("online", look, { signal });
  look();
  return look;
}

/** Pages back off from a server that is down or throttled, and not all in step. */
function pause(failures) {
  if (!failures) return EVERY_MS;
  return Math.min(EVERY_MS * 2 ** failures, SLOWEST_MS) * (0.5 + Math.random() / 2);
}

async function fetchChange(url, tag) {
  try {
    const reply = await fetch(url, {
      headers: tag ? { "If-None-Match": tag } : {},
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!reply.ok) return { status: reply.status };
    return {
      status: reply.status,
      etag: reply.headers.get("ETag"),
      body: parse(await reply.text()),
    };
  } catch {
    return { status: 0 };
  }
}
