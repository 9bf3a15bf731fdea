// Who has connected to a personal connection, for its admins.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { ago, number } from "../core/words.js";
import { card, empty, searchBox, table, twoLines } from "../parts/blocks.js";
import { confirmDanger } from "../parts/dialog.js";
import { openForm } from "../parts/form.js";
import { revealToken } from "./login.js";
import { askOwn, standing } from "./own.js";

const SHOWN = 50;
const PERSON = { person: { format: "email", maxLength: 254, title: "Their address" } };

/** `compare(person)` lists the tools as that person, if this connection's can be. */
export function People({ workspace, connection, compare }) {
  const { name, kind, people, takes } = connection;
  const [search, setSearch] = useState("");
  const path = `connections/${name}`;
  const typed = takes.filter((each) => !each.browser);
  const put = (body) => workspace.send("PUT", `${path}/credential`, body);

  function connect() {
    const dialog = { title: `Connect someone to ${name}`, action: "Save" };
    if (kind !== "runner")
      return askOwn(workspace, typed, {
        ...dialog,
        fields: PERSON,
        required: ["person"],
        submit: ({ person, force }, login) => put({ person, force, login }),
      });
    openForm({
      ...dialog,
      action: "Make a token",
      intro: "If they have a runner's token already, it stops working.",
      schema: { properties: PERSON, required: ["person"] },
      submit: async (form) => revealToken(await put(form.values())),
    });
  }

  const disconnect = (person) =>
    confirmDanger({
      title: `Disconnect ${person}?`,
      text: `Their agents cannot use ${name} until they connect again.`,
      action: "Disconnect",
      submit: () => workspace.send("DELETE", `${path}/people/${encodeURIComponent(person)}`),
    });

  const columns = {
    Person: ({ person, set_by, set_at }) =>
      twoLines(person, `Set ${ago(set_at)}${set_by === person ? "" : ` by ${set_by}`}`),
    Health: ({ health }) => standing(health),
    Actions: ({ person }) => [
      compare &&
        html`<button class="small" aria-label="Compare tools as ${person}"
          onClick=${() => compare(person)}>Compare tools</button>`,
      html`<button class="small danger" aria-label="Disconnect ${person}"
        onClick=${() => disconnect(person)}>Disconnect</button>`,
    ],
  };
  const found = people.filter((each) => each.person.includes(search.trim().toLowerCase()));
  const rows = found.slice(0, SHOWN).map((each) => ({ ...each, id: each.person }));
  const actions = [
    people.length > SHOWN && searchBox("Find a person", search, setSearch),
    (kind === "runner" || typed.length > 0) &&
      html`<button onClick=${connect}>Connect someone</button>`,
  ];
  const mine = html`<a href=${workspace.href("my-connections")}>My connections</a>`;
  return card(
    { title: "People", about: "Each agent acts as the person who sponsors its token.", actions },
    people.length
      ? [
          table(rows, columns),
          found.length > SHOWN &&
            html`<footer class="pager muted">${SHOWN} of ${number(found.length)} are shown.</footer>`,
        ]
      : empty("box", "Nobody has connected yet", "Each person does that for themself.", mine),
  );
}
