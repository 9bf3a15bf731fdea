import { Refusal } from "../core/api.js";
import { html } from "../core/html.js";
import { count, label } from "../core/words.js";
import { confirmDanger } from "../parts/dialog.js";
import { useRemote } from "../parts/remote.js";
import { SettingsCard } from "../parts/settings-card.js";
import { stillNamed } from "../policy/naming.js";

const LIMITS = {
  daily_cap: {
    type: "integer",
    minimum: 0,
    title: "Agent proposals a day",
    description: "Past it, agents can still read and people can still act.",
  },
  daily_model_calls: {
    type: "integer",
    minimum: 0,
    title: "Model calls a day",
    description: "Past it, the labelled fallbacks are used.",
  },
  audit_reads: {
    type: "boolean",
    title: "Record agents' reads",
    description: "Who read what is kept for 90 days, under Insights.",
  },
  retention_days: {
    type: "integer",
    minimum: 0,
    title: "Days to keep ended proposals",
    description: "Older ones are erased for good, though their audit rows stay. 0 keeps them all.",
  },
};

/** Resolves if the person agrees, and rejects if they do not. */
function confirmRemoval(packs, { waiting }, rulesNaming) {
  const rules = [...new Set(packs.flatMap((pack) => rulesNaming[pack] ?? []))];
  const pending = packs.reduce((sum, pack) => sum + (waiting.pending_by_pack[pack] ?? 0), 0);
  const leaving = pending
    ? `${count(pending, "pending proposal")} would leave Review, and could not be approved.`
    : "";
  return new Promise((agreed, declined) => {
    if (!pending && !rules.length) return agreed();
    confirmDanger({
      title: `Take away ${packs.map(label).join(" and ")}?`,
      text: `${leaving} The pack's data is kept. ${stillNamed(rules)}`,
      action: "Take it away",
      submit: agreed,
      closed: () => declined(new Refusal({ error: "Nothing was saved." })),
    });
  });
}

export function Limits({ workspace, person, session }) {
  const [settings, placeholder] = useRemote(workspace, () => workspace.get("settings"));
  if (placeholder) return placeholder;

  const { forms, values } = settings;
  const save = (changes, shown) => workspace.send("PATCH", "settings", { changes, shown });
  async function saveIdentity(changes, shown) {
    const removed = workspace.packs.filter((pack) => changes.packs?.includes(pack) === false);
    await confirmRemoval(removed, workspace.live, settings.rules_naming);
    await save(changes, shown);
    await session.identify();
  }
  const identity = {
    name: { maxLength: 100 },
    packs: { type: "array", title: "Tool packs", items: { enum: person.packs } },
  };
  const hasOwnPage = (name) =>
    workspace.modules.some((pack) => pack.name === name && pack.hasSettingsPage);
  const packCard = ([name, schema]) =>
    !hasOwnPage(name) &&
    html`<${SettingsCard} key=${name} title=${label(name)} schema=${schema} values=${values}
      save=${save} />`;

  return html`<div class="stack narrow">
    <${SettingsCard} title="Limits" values=${values} save=${save}
      about="Days are in UTC. Each token also has a limit a minute, set when it is issued."
      schema=${{ properties: LIMITS }} />
    <${SettingsCard} title="Workspace" about="Its id is ${workspace.id}." values=${values}
      schema=${{ properties: identity, required: ["name"] }}
      save=${saveIdentity} />
    ${Object.entries(forms).map(packCard)}
  </div>`;
}
