import { useEffect, useState } from "preact/hooks";
import { add, KINDS } from "../connections/adding.js";
import { Detail } from "../connections/detail.js";
import { standing } from "../connections/own.js";
import { html } from "../core/html.js";
import { count } from "../core/words.js";
import { badge, card, empty, table, twoLines } from "../parts/blocks.js";
import { useRemote } from "../parts/remote.js";

// Health changes with no commit, so the page has to ask.
const HEALTH_MS = 5000;

export function Connections({ workspace, item }) {
  return html`<div class="stack narrow">
    <${Loaded} key=${item} workspace=${workspace} name=${item} />
  </div>`;
}

function Loaded({ workspace, name }) {
  const [round, setRound] = useState(0);
  const reload = () => setRound((before) => before + 1);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || workspace.offline || reload(), HEALTH_MS);
    return () => clearInterval(timer);
  }, []);
  const path = name ? `connections/${name}` : "connections";
  const [found, placeholder] = useRemote(workspace, () => workspace.get(path), round);
  if (placeholder) return placeholder;
  return name
    ? html`<${Detail} workspace=${workspace} connection=${found} />`
    : list(workspace, found);
}

function list(workspace, connections) {
  const columns = {
    Connection: ({ name, kind, url }) =>
      twoLines(
        html`<a href=${workspace.href(`connections/${name}`)}>${name}</a>`,
        url ?? KINDS[kind].title,
      ),
    Tools: ({ offered, to_accept }) => [
      count(offered, "tool"),
      " ",
      to_accept > 0 && badge("pending", `${to_accept} changed`),
    ],
    Health: ({ personal, health }) => (personal ? badge("none", "Personal") : standing(health)),
  };
  const adding = ([kind, { title }]) =>
    html`<button onClick=${() => add(workspace, kind)}>Add ${title.replace("Runner", "runner")}</button>`;
  return card(
    {
      title: "Connections",
      about: "Put a system that you already use behind the gate. Agents never hold its credential.",
      actions: Object.entries(KINDS).map(adding),
    },
    connections.length
      ? table(
          connections.map((each) => ({ ...each, id: each.name })),
          columns,
        )
      : empty("box", "No connections yet", "A stdio server or a private network needs a runner."),
  );
}
