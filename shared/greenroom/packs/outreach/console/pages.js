// Outreach's pages in the console.

import { Campaigns } from "./campaigns.js";
import { Failed, Ready, Sent, Waiting } from "./deliveries.js";
import { draftReview } from "./draft-review.js";
import { Influencers } from "./influencers.js";
import { Mailbox } from "./mailbox.js";

const outreach = { section: "Outreach", icon: "send" };

export const pages = [
  { ...outreach, path: "influencers", title: "Influencers", view: Influencers },
  { ...outreach, path: "campaigns", title: "Campaigns", view: Campaigns },
  { ...outreach, path: "ready", title: "Ready to send", view: Ready },
  { ...outreach, path: "waiting", title: "Waiting", view: Waiting },
  { ...outreach, path: "sent", title: "Sent", view: Sent },
  { ...outreach, path: "failed", title: "Failed", view: Failed },
  { section: "Settings", path: "mailbox", title: "Mailbox", view: Mailbox },
];

export const reviews = [draftReview];
