import {
  badge,
  card,
  count,
  empty,
  html,
  label,
  labelled,
  number,
  searchBox,
  select,
  table,
  tickBox,
  useEffect,
  useRemote,
  useSelection,
} from "greenroom";
import { allCampaigns } from "./campaigns.js";
import { openEnrolment } from "./enrolment.js";
import { useFilters } from "./filters.js";
import { openImport } from "./import-dialog.js";
import { openAllow } from "./notes.js";
import { openProfile, openProfileForm } from "./profile.js";

const PAGE = 25;
const TIERS = { "": "Any tier", ...labelled(["nano", "micro", "mid", "macro", "mega"]) };
const GRADES = {
  "": "Any grade",
  ...Object.fromEntries(["A++", "A+", "A", "B", "C", "X"].map((each) => [each, each])),
};
const DRAFTS = {
  "": "Any draft",
  none: "No draft",
  ...labelled(["pending", "approved", "sent", "rejected", "failed"]),
};
const OUTCOMES = { "": "Any outcome", ...labelled(["replied", "bounced", "unsubscribed"]) };

export function Influencers({ workspace, item }) {
  const [[filters, change], ticked] = [useFilters(item), useSelection()];
  const { page, ...narrowing } = filters;
  const given = Object.fromEntries(Object.entries(narrowing).filter(([, value]) => value));
  const [options, placeholder] = useRemote(workspace, () =>
    Promise.all([
      allCampaigns(workspace),
      workspace.read("list_categories"),
      workspace.read("list_influencers", { needsCheck: true, perPage: 1 }),
    ]),
  );
  const [matches, noMatchesYet] = useRemote(
    workspace,
    async (query) => ({ ...(await workspace.read("list_influencers", query)), page: query.page }),
    { ...given, needsCheck: Boolean(given.needsCheck), page, perPage: PAGE },
  );
  const narrow = (name) => (value) => change({ [name]: value });

  // Deleting the last page's only row leaves that page empty.
  const lastPage = Math.max(1, Math.ceil((matches?.total ?? 0) / PAGE));
  useEffect(() => {
    if (matches?.page === page && page > lastPage) change({ page: lastPage });
  }, [matches]);

  async function download() {
    const pages = [];
    do pages.push(await workspace.read("export_influencers", { after: pages.at(-1)?.next }));
    while (pages.at(-1).next);
    const href = URL.createObjectURL(
      new Blob(
        pages.map((page) => page.csv),
        { type: "text/csv" },
      ),
    );
    Object.assign(document.createElement("a"), {
      href,
      download: `${workspace.id}-influencers.csv`,
    }).click();
    URL.revokeObjectURL(href);
  }

  const columns = {
    Influencer: (each) => html`<div class="person">
      ${tickBox(`Select @${each.handle}`, ticked, each.id)}
      <button class="lines" onClick=${() => openProfile(workspace, each, () => ticked.remove(each.id))}>
        <b>@${each.handle}</b>
        <small>${[each.name, each.email].filter(Boolean).join(" · ")}</small>
        ${each.needs_check && html`<small>${badge("pending", "Needs a check")} ${each.notes}</small>`}
      </button>
    </div>`,
    Followers: (each) => number(each.followers),
    Tier: (each) => each.tier && label(each.tier),
    Grade: (each) => (each.grade === "X" ? badge("rejected", "Do not contact") : each.grade),
    Category: (each) => each.category,
  };

  function results({ influencers, total }) {
    if (total)
      return html`${table(influencers, columns)}
        <footer class="pager">
          <span class="muted">
            ${count(total, "influencer")}${lastPage > 1 && `, page ${page} of ${number(lastPage)}`}
          </span>
          <button class="small" disabled=${page === 1} onClick=${() => change({ page: page - 1 })}>
            Previous
          </button>
          <button class="small" disabled=${page >= lastPage} onClick=${() => change({ page: page + 1 })}>
            Next
          </button>
        </footer>`;
    if (Object.keys(given).length)
      return empty("send", "Nobody matches", "Try a shorter search, or fewer filters.");
    return empty("send", "No influencers yet", "Import a spreadsheet, or let an agent add them.");
  }

  function checks(total) {
    const toggle = (title, value) =>
      html`<button class="small" onClick=${() => change({ needsCheck: value })}>${title}</button>`;
    // With nobody ticked, the list of those who are held offers its whole page.
    const picked = ({ id }) => (ticked.ids.length ? ticked.has(id) : filters.needsCheck);
    const read = matches?.influencers.filter((each) => each.needs_check && picked(each));
    const allow = () => openAllow(workspace, read, ticked.clear);
    if (!total && !filters.needsCheck) return null;
    return html`<div class="notice row lead ${total ? "warn" : ""}">
      <span>
        ${total ? `Nothing goes to ${count(total, "influencer")} until someone answers a note.` : "Every note is answered."}
      </span>
      ${read?.length > 0 && html`<button class="small" onClick=${allow}>Allow contact with ${read.length}</button>`}
      ${filters.needsCheck ? toggle("Show everyone", "") : toggle("Show them", "yes")}
    </div>`;
  }

  function draw([{ campaigns }, { categories }, unanswered]) {
    const names = Object.fromEntries(campaigns.map(({ id, name }) => [id, name]));
    const kinds = [...categories, filters.category].filter(Boolean).map((each) => [each, each]);
    const actions = html`
      ${
        ticked.ids.length > 0 &&
        html`<button class="primary" onClick=${() => openEnrolment(workspace, names, ticked)}>
          Enrol ${ticked.ids.length} in a campaign
        </button>`
      }
      <button onClick=${download}>Export</button>
      <button onClick=${() => openProfileForm(workspace)}>Add</button>
      <button class=${!ticked.ids.length && "primary"} onClick=${() => openImport(workspace)}>
        Import
      </button>`;
    const list = card(
      { title: "Influencers", about: "Tick people to enrol them in a campaign.", actions },
      html`
      <div class="row filters">
        ${searchBox("Search by name, handle, email or URL", filters.search, narrow("search"))}
        ${select("Tier", filters.tier, TIERS, narrow("tier"))}
        ${select("Grade", filters.grade, GRADES, narrow("grade"))}
        ${select("Category", filters.category, { "": "Any category", ...Object.fromEntries(kinds) }, narrow("category"))}
        ${select("Campaign", filters.campaignId, { "": "Any campaign", ...names }, narrow("campaignId"))}
        ${filters.campaignId && select("Draft", filters.draftStatus, DRAFTS, narrow("draftStatus"))}
        ${filters.campaignId && select("Outcome", filters.outcome, OUTCOMES, narrow("outcome"))}
      </div>
      ${noMatchesYet ?? results(matches)}`,
    );
    return html`<div class="stack">${checks(unanswered.total)}${list}</div>`;
  }

  return placeholder ?? draw(options);
}
