import { html } from "../core/html.js";
import { moment } from "../core/words.js";
import { card, table } from "../parts/blocks.js";
import { confirmDanger } from "../parts/dialog.js";
import { openForm } from "../parts/form.js";
import { useRemote } from "../parts/remote.js";
import { showLink } from "./link.js";
import { warn } from "./members.js";

export function Moderators({ workspace }) {
  const [people, placeholder] = useRemote(workspace, () => workspace.get("moderators"));
  const invite = async (name) =>
    showLink(name, await workspace.send("POST", "moderators", { name }));

  const add = () =>
    openForm({
      title: "Add a moderator",
      action: "Add and make a link",
      schema: {
        properties: {
          name: { maxLength: 100, description: "Shown with their verdicts and in the audit log." },
        },
        required: ["name"],
      },
      submit: (form) => invite(form.values().name),
    });

  const remove = (name) =>
    confirmDanger({
      title: `Remove ${name}?`,
      text: "They lose this workspace at once, even if they have it open.",
      action: "Remove",
      submit: async () => warn(await workspace.send("POST", "moderators/remove", { name })),
    });

  const columns = {
    Name: (each) => html`<b>${each.name}</b>`,
    Added: (each) => moment(each.added_at),
    Actions: ({ name }) => html`
      <button class="small" aria-label="New link for ${name}" onClick=${() => invite(name)}>
        New link
      </button>
      <button class="small danger" aria-label="Remove ${name}" onClick=${() => remove(name)}>
        Remove
      </button>`,
  };

  if (placeholder) return placeholder;
  return card(
    {
      title: "Moderators",
      about: "They need no email address. They review proposals here, and see no settings.",
      actions: html`<button onClick=${add}>Add a moderator</button>`,
    },
    people.length > 0 && table(people, columns),
  );
}
