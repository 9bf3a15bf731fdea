// The console's own pages, in the order of their tabs. Packs declare theirs in the same form.

import { Attention } from "./attention.js";
import { Audit } from "./audit.js";
import { Connections } from "./connections.js";
import { History } from "./history.js";
import { Insights } from "./insights.js";
import { Limits } from "./limits.js";
import { MyConnections } from "./my-connections.js";
import { People } from "./people.js";
import { Permits } from "./permits.js";
import { Policy } from "./policy.js";
import { Reads } from "./reads.js";
import { Review } from "./review.js";
import { Slack } from "./slack.js";
import { SingleSignOn } from "./sso.js";
import { Tokens } from "./tokens.js";
import { Webhook } from "./webhook.js";

export const pages = [
  {
    section: "Review",
    path: "review",
    title: "Pending",
    view: Review,
    count: (live) => live.waiting.pending,
  },
  {
    section: "Review",
    path: "attention",
    title: "Needs attention",
    view: Attention,
    count: (live) => live.waiting.attention,
    countIsCapped: (live) => live.waiting.more_attention,
  },
  { section: "Review", path: "history", title: "History", view: History },
  { section: "Review", path: "permits", title: "Permits", view: Permits },
  { section: "Insights", path: "insights", title: "Overview", view: Insights },
  { section: "Insights", path: "audit", title: "Audit log", view: Audit },
  { section: "Insights", path: "reads", title: "Reads", view: Reads },
  { section: "Settings", path: "tokens", title: "API / MCP", view: Tokens, needs: "tokens.manage" },
  {
    section: "Settings",
    path: "my-connections",
    title: "My connections",
    view: MyConnections,
    needs: "connections.own",
  },
  { section: "Settings", path: "connections", title: "Connections", view: Connections },
  { section: "Settings", path: "policy", title: "Policy", view: Policy },
  { section: "Settings", path: "moderators", title: "People", view: People },
  { section: "Settings", path: "sso", title: "Single sign-on", view: SingleSignOn },
  { section: "Settings", path: "slack", title: "Slack", view: Slack },
  { section: "Settings", path: "webhook", title: "Webhook", view: Webhook },
  { section: "Settings", path: "limits", title: "Limits", view: Limits },
];
