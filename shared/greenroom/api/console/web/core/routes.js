// From an address to a page. Hiding a page is a courtesy: the server decides what a person may do.

import { pages as ownPages } from "../pages/index.js";

const ICONS = { Review: "inbox", Insights: "chart", Settings: "sliders" };
const NEEDS = { Review: "proposals.read", Insights: "insights.read" };
const LAST = ["Insights", "Settings"];

/** `#/workspace/page/item?query` */
export function parseAddress(hash) {
  const [, path, query] = hash.match(/^([^?]*)\??(.*)$/s);
  const [, id, page, item] = path.split("/");
  return { id, page, item, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Nothing stands in for a workspace that is named, or a verdict could land on another's. */
export const placeOf = (person, { id }) => person.workspaces.find((each) => !id || each.id === id);

/** The sections that this person has, and the page asked for. Review stands in for a missing one. */
export function locate(workspace, packs, address) {
  const needs = (page) => page.needs ?? NEEDS[page.section] ?? "workspace.manage";
  // A pack's page shows the whole workspace, so it is not for those who see only their own.
  const isOpen = (page) =>
    workspace.canForAll(needs(page)) || (page.moderators && workspace.role === "moderator");
  const pages = [
    ...ownPages.filter((page) => workspace.can(needs(page))),
    ...packs.flatMap((pack) => pack.pages).filter(isOpen),
  ];
  const sections = [...new Set(pages.map((page) => page.section))]
    .sort((one, other) => LAST.indexOf(one) - LAST.indexOf(other))
    .map((title) => {
      const within = pages.filter((page) => page.section === title);
      return { title, icon: ICONS[title] ?? within[0].icon ?? "box", pages: within };
    });
  const asked = pages.find((page) => page.path === address.page);
  const page = asked ?? pages[0];
  const section = sections.find((each) => each.title === page.section);
  return {
    sections,
    section,
    page,
    item: asked && address.item,
    query: asked ? address.query : {},
  };
}
