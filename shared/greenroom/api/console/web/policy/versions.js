// Every version of the policy, as it was typed.

import { html } from "../core/html.js";
import { label, moment, person } from "../core/words.js";
import { badge, card, table } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";
import { Diff } from "../parts/diff.js";
import { usePager, useRemote } from "../parts/remote.js";
import { toast } from "../parts/toast.js";

const PAGE = 20;

export function Versions({ workspace, inForce }) {
  const pager = usePager();
  const load = (before) => workspace.get("policy/versions", { before });
  const [versions, placeholder] = useRemote(workspace, load, pager.cursor);
  if (placeholder) return placeholder;

  const compare = ({ version, source }) =>
    openDialog({
      title: `Version ${version}`,
      action: "Restore this version",
      wide: true,
      body: () => html`
        <p class="muted">Restoring it makes these changes to version ${inForce.version}, and saves a new one.</p>
        <${Diff} before=${inForce.source} after=${source} />`,
      async submit() {
        const saved = await workspace.send("POST", "policy/restore", {
          version,
          based_on: inForce.version,
        });
        toast(`Version ${saved.version} is in force.`);
      },
    });

  const columns = {
    Version: (each) => html`<b>${each.version}</b>`,
    Rules: (each) => label(each.preset ?? "custom"),
    By: (each) => (each.author ? person(each.author) : "Not recorded"),
    Saved: (each) => each.at && moment(each.at),
    Actions: (each) =>
      each.version === inForce.version
        ? badge("approved", "In force")
        : html`<button class="small" aria-label="Compare version ${each.version}"
            onClick=${() => compare(each)}>Compare</button>`,
  };
  return card({ title: "Versions" }, [
    table(versions, columns),
    pager.view(versions.length === PAGE && versions.at(-1).version > 1 && versions.at(-1).version),
  ]);
}
