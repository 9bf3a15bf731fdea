// Permits: the calls that people have allowed in advance.

import { html } from "../core/html.js";
import { useTick } from "../core/store.js";
import { ago, duration, number, person, tokenTag, until } from "../core/words.js";
import { card, empty, table, twoLines } from "../parts/blocks.js";
import { confirmDanger } from "../parts/dialog.js";
import { useRemote } from "../parts/remote.js";

export function Permits({ workspace }) {
  const [permits, placeholder] = useRemote(workspace, () => workspace.get("permits"));
  useTick(10_000);
  if (placeholder) return placeholder;

  const revoke = ({ id, sentence }) =>
    confirmDanger({
      title: "Revoke this permit?",
      text: `${sentence} Once it is revoked, such calls wait for a person again.`,
      action: "Revoke",
      submit: () => workspace.send("DELETE", `permits/${id}`),
    });
  const columns = {
    Permit: (each) =>
      twoLines(
        html`<a href=${workspace.href(`history/${each.id}`)}>${each.sentence}</a>`,
        `${each.token_name} ${tokenTag(each.token_id)} · given by ${person(each.given_by)} ${ago(each.given_at)}`,
      ),
    Used: ({ used, calls }) => `${number(used)} of ${number(calls)}`,
    "Ends in": (each) => duration(until(each.expires_at)),
    Actions: (each) =>
      workspace.can("proposals.decide") &&
      html`<button class="small danger" aria-label="Revoke the permit of ${each.token_name} for ${each.tool}"
        onClick=${() => revoke(each)}>Revoke</button>`,
  };
  // Running out of time is no commit, so nothing would read the list again.
  const live = permits.filter((each) => until(each.expires_at) > 0);
  return card(
    {
      title: "Permits",
      about:
        "A permit ends with its time or its count, when its giver is removed, or when the policy changes.",
    },
    live.length
      ? table(live, columns)
      : empty(
          "check",
          "No permits",
          "To be asked less for a while, choose Approve and allow more on a proposal.",
        ),
  );
}
