// Someone's notes, and the question that holds their messages until a person answers it.

import { confirmDanger, count, html, openDialog, Store, toast, useStore } from "greenroom";

const answer = (workspace, { id, notes }, mayContact, options) =>
  workspace.act("answer_check", { influencerId: id, notes, mayContact }, options);

const quoted = ({ handle, notes }) =>
  html`<p class="option"><span><small>Notes on @${handle}</small>${notes}</span></p>`;

/** Confirms that these people may be contacted, with each note in view. */
export function openAllow(workspace, people, allowed) {
  const left = people.map((each) => ({ ...each }));
  const view = new Store();
  const who = people.length > 1 ? count(people.length, "influencer") : `@${people[0].handle}`;
  async function submit() {
    try {
      for (; left.length; left.shift())
        await answer(workspace, left[0], true, { wait: left.length === 1 });
    } catch (refusal) {
      // The dialog keeps those who are left, and shows a changed note so that it can be answered.
      Object.assign(left[0], refusal.details);
      view.update({ subject: JSON.stringify(left[0]) });
      throw refusal;
    }
    toast(`${who} may be contacted.`);
    allowed?.();
  }
  openDialog({
    title: `May ${who} be contacted?`,
    action: "Allow contact",
    deliberate: true,
    watched: view,
    submit,
    body() {
      useStore(view);
      return html`${left.map(quoted)}<p>Email that is already approved will be sent.</p>`;
    },
  });
}

export function personNotes(workspace, person) {
  if (!person.needs_check) return person.notes && quoted(person);
  const stop = () =>
    confirmDanger({
      title: `Do not contact @${person.handle}?`,
      text: "They are graded X, and nothing that is waiting for them is sent.",
      action: "Grade X",
      submit: () => answer(workspace, person, false),
    });
  return html`<div class="notice warn stack check">
    <b>Nothing goes to @${person.handle} until someone answers this note.</b>
    <q>${person.notes ?? "The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${() => openAllow(workspace, [person])}>May be contacted</button>
      <button type="button" class="danger" onClick=${stop}>Do not contact</button>
    </div>
  </div>`;
}
