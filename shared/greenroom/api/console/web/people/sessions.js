// Where the person is signed in.

import { useState } from "preact/hooks";
import { request } from "../core/api.js";
import { html } from "../core/html.js";
import { moment } from "../core/words.js";
import { badge, table, twoLines } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";

const origin = ({ single_sign_on, issued_by }) =>
  single_sign_on ? "By single sign-on" : `With a link from ${issued_by ?? "owner"}`;

function Sessions({ initial }) {
  const [sessions, setSessions] = useState(initial);

  async function end({ id }) {
    await request("DELETE", `sessions/${id}`).catch((refusal) => {
      if (refusal.code !== "not_found") throw refusal;
    });
    setSessions((before) => before.filter((each) => each.id !== id));
  }

  return table(sessions, {
    "Signed in": (each) =>
      twoLines(each.created_at ? moment(each.created_at) : "Some time ago", origin(each)),
    Ends: (each) => moment(each.expires_at),
    Actions: (each) =>
      each.current
        ? badge("active", "This browser")
        : html`<button type="button" class="small danger" onClick=${() => end(each)}>End</button>`,
  });
}

export async function showSessions() {
  const initial = await request("GET", "sessions");
  openDialog({ title: "Your sessions", body: () => html`<${Sessions} initial=${initial} />` });
}
