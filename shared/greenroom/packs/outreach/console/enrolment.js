// Enrolling the ticked influencers in a campaign.

import { count, openForm, toast } from "greenroom";

const AT_ONCE = 50;

export function openEnrolment(workspace, campaigns, ticked) {
  async function submit(form) {
    const [ids, campaignId] = [[...ticked.ids], form.values().campaign];
    let gone = 0;
    while (ids.length) {
      try {
        const input = { campaignId, influencerIds: ids.slice(0, AT_ONCE) };
        await workspace.act("enroll_influencer", input, { wait: ids.length <= AT_ONCE });
        ids.splice(0, AT_ONCE);
      } catch (refusal) {
        // Someone else has deleted them since they were ticked.
        const deleted = ids.indexOf(refusal.details?.influencerId);
        if (deleted < 0) throw refusal;
        ids.splice(deleted, 1);
        gone += 1;
      }
    }
    const note = gone ? ` Left out ${count(gone, "influencer")} that had been deleted.` : "";
    toast(`Enrolled in ${campaigns[campaignId]}.${note}`);
    ticked.clear();
  }

  const ids = Object.keys(campaigns);
  openForm({
    title: `Enrol ${count(ticked.ids.length, "influencer")}`,
    intro: !ids.length && "There is no campaign yet. Create one under Campaigns first.",
    action: "Enrol",
    schema: { properties: { campaign: { enum: ids, names: campaigns } }, required: ["campaign"] },
    submit,
  });
}
