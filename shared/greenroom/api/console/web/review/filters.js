// Narrowing a list of proposals. The filter is kept in the address, so it can be shared.

import { html } from "../core/html.js";
import { now } from "../core/poll.js";
import { label, number, tokenTag } from "../core/words.js";
import { select } from "../parts/blocks.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const AGES = {
  "under-1h": { title: "Under an hour", under: HOUR_MS },
  "under-1d": { title: "Under a day", under: DAY_MS },
  "over-1h": { title: "Over an hour", over: HOUR_MS },
  "over-1d": { title: "Over a day", over: DAY_MS },
  "over-7d": { title: "Over a week", over: 7 * DAY_MS },
};
const WHOLE_DAYS = /^(\d{1,3})-days$/;

/** The times between which a proposal of this age was made. `30-days` is Insights' period. */
export function spanOf(age) {
  const days = age?.match(WHOLE_DAYS)?.[1];
  if (days)
    return { since: new Date((Math.floor(now() / DAY_MS) - days + 1) * DAY_MS).toISOString() };
  const ago = (ms) => ms && new Date(now() - ms).toISOString();
  return { since: ago(AGES[age]?.under), until: ago(AGES[age]?.over) };
}

/** The same test that the server makes for History. */
export function matcher({ agent, tool, type, search = "" }, { since, until }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const [first, last] = [since && Date.parse(since), until && Date.parse(until)];
  return (each) =>
    (!agent || each.token_id === agent) &&
    (!tool || each.tool === tool || each.tools.includes(tool)) &&
    (!type || each.agent_type === type) &&
    (!first || Date.parse(each.created_at) >= first) &&
    (!last || Date.parse(each.created_at) < last) &&
    words.every((word) => each.text.includes(word));
}

export const isNarrowed = ({ agent, tool, type, age, search }) =>
  Boolean(agent || tool || type || age || search);

/** The agents and tools that are `known` or among these proposals, each with a name and a count. */
export function facetsOf(proposals, known = { agents: {}, tools: [] }) {
  const agents = new Map(
    Object.entries(known.agents).map(([id, name]) => [id, { name, count: 0 }]),
  );
  const tools = new Map(known.tools.map((tool) => [tool, { name: label(tool), count: 0 }]));
  for (const { token_id, token_name, tools: called } of proposals) {
    if (!agents.has(token_id)) agents.set(token_id, { name: token_name, count: 0 });
    agents.get(token_id).count += 1;
    for (const tool of called) {
      if (!tools.has(tool)) tools.set(tool, { name: label(tool), count: 0 });
      tools.get(tool).count += 1;
    }
  }
  const namesakes = Map.groupBy(agents, ([, agent]) => agent.name);
  for (const [id, agent] of agents)
    if (namesakes.get(agent.name).length > 1) agent.name += ` ${tokenTag(id)}`;
  return { agents, tools };
}

/** `counted` shows the facets' counts. `children` are further selects. */
export function Filters({ filter, facets, counted, narrow, children }) {
  function choice(title, name, facet, nameOf) {
    const text = (each) => (counted ? `${each.name} (${number(each.count)})` : each.name);
    const sorted = [...facet].sort(([, one], [, other]) => one.name.localeCompare(other.name));
    const options = {
      "": `Any ${title.toLowerCase()}`,
      ...(filter[name] && { [filter[name]]: nameOf(filter[name]) }),
      ...Object.fromEntries(sorted.map(([value, each]) => [value, text(each)])),
    };
    return select(title, filter[name] ?? "", options, (value) => narrow({ [name]: value }));
  }
  const ages = new Map(Object.entries(AGES).map(([age, { title }]) => [age, title]));
  if (WHOLE_DAYS.test(filter.age))
    ages.set(filter.age, filter.age === "1-days" ? "Today" : `Last ${label(filter.age)}`);
  const leave = ({ key, target }) => ["Enter", "Escape"].includes(key) && target.blur();
  return html`<div class="narrowing" role="search">
    <input type="search" aria-label="Search proposals" placeholder="Search" maxlength="200"
      value=${filter.search ?? ""} onKeyDown=${leave}
      onInput=${({ target }) => narrow({ search: target.value })} />
    ${children}
    <div>
      ${choice("Agent", "agent", facets.agents, tokenTag)}
      ${choice("Tool", "tool", facets.tools, label)}
      ${select("Age", filter.age ?? "", { "": "Any age", ...Object.fromEntries(ages) }, (age) => narrow({ age }))}
    </div>
    ${
      filter.type &&
      html`<button class="small" onClick=${() => narrow({ type: "" })}>
        Only ${label(filter.type)}. Show all
      </button>`
    }
  </div>`;
}

export const focusSearch = () => document.querySelector(".narrowing input")?.focus();
