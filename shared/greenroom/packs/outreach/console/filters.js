// The list's filters and page, kept in the address so that a reload or a link keeps them.

import { useEffect, useState } from "greenroom";

const NAMES = [
  "search",
  "tier",
  "grade",
  "needsCheck",
  "category",
  "campaignId",
  "draftStatus",
  "outcome",
  "page",
];

function fromAddress(campaignId) {
  const query = new URLSearchParams(location.hash.split("?")[1]);
  const filters = Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? ""]));
  const page = Math.max(1, Number.parseInt(filters.page, 10) || 1);
  return { ...filters, page, campaignId: query.get("campaignId") ?? campaignId ?? "" };
}

/** `campaignId` is the one in the address's path, if any. */
export function useFilters(campaignId) {
  const [filters, set] = useState(() => fromAddress(campaignId));

  useEffect(() => {
    const follow = () => set(fromAddress(campaignId));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  function change(changes) {
    const next = { ...filters, page: 1, ...changes };
    if (!next.campaignId) Object.assign(next, { draftStatus: "", outcome: "" });
    const kept = Object.entries(next).filter(([name, value]) =>
      name === "page" ? value > 1 : value || (name === "campaignId" && campaignId),
    );
    const query = kept.length ? `?${new URLSearchParams(kept)}` : "";
    history.replaceState(null, "", location.hash.split("?")[0] + query);
    set(next);
  }

  return [filters, change];
}
