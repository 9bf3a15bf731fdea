// What the server makes of something that is still being typed.

import { useEffect, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { stringify } from "../core/json.js";

/**
 * Posts `body` once it has stayed the same for `ms`, unless it is null. The last `answer` or
 * `refusal` stays meanwhile, and `fresh` says whether it is about this body.
 */
export function useAnswer(workspace, path, body, ms = 200) {
  const [last, setLast] = useState({});
  const [turn, setTurn] = useState(0);
  const subject = stringify(body);

  useEffect(() => {
    if (!body) return;
    let wanted = true;
    const keep = (outcome) => wanted && setLast({ subject, ...outcome });
    const ask = () =>
      workspace.request("POST", path, body).then(
        (answer) => keep({ answer }),
        (refusal) => keep({ refusal }),
      );
    const timer = setTimeout(ask, last.subject ? ms : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [subject, turn]);

  return { ...last, fresh: last.subject === subject, again: () => setTurn(turn + 1) };
}

/** A mistake is told as it is. Anything else may pass, so it can be tried again. */
export const whyNoAnswer = ({ refusal, again }, tone = "bad") =>
  refusal.code === "invalid_input"
    ? html`<p class="notice ${tone}" role="status">${refusal.message}</p>`
    : html`<p class="notice warn" role="status">
        ${refusal.code ? refusal.message : "Greenroom did not answer."}${" "}
        <button type="button" class="small" onClick=${again}>Try again</button>
      </p>`;
