// Reviewing a drafted message: who it goes to, and which of its variants.

import { badge, html, number, only, readable } from "greenroom";
import { personNotes } from "./notes.js";

const WRITERS = { model: "the model", template: "a template, not a model", agent: "the agent" };

export const draftReview = {
  matches: ({ proposal_data }) =>
    Array.isArray(proposal_data.variants) && "influencer" in proposal_data,

  choices: () => ({ variant: 1 }),

  keys: ({ proposal, choose }) =>
    Object.fromEntries(
      proposal.proposal_data.variants.map((_, index) => [
        index + 1,
        () => choose({ variant: index + 1 }),
      ]),
    ),

  preview: Draft,

  editor({ proposal, schema, choices }) {
    const { variants, subject } = proposal.proposal_data;
    const names = subject === null ? ["text"] : ["subject", "text"];
    return {
      schema: { ...only(schema, names), required: names },
      initial: { subject, text: variants[choices.variant - 1] },
    };
  },
};

/** Its number, or 0 while nothing is approved or if the reviewer wrote their own. */
const chosenVariant = ({ proposal_data, result }) =>
  proposal_data.variants.indexOf(result?.text) + 1;

/** `choose` is given while the proposal can be decided. */
function Draft({ workspace, proposal, choices, choose }) {
  const { influencer, campaign, to, subject, variants, grade, generator } = proposal.proposal_data;
  const { from, signature, note, notes, held } = proposal.proposal_data;
  const asks = Boolean(choose) && influencer.needs_check;
  const chosen = chosenVariant(proposal);
  const fate = proposal.status === "executed" ? "Sent" : "Approved";
  const followers = influencer.followers !== null && `${number(influencer.followers)} followers`;
  const about = [influencer.name, `@${influencer.handle}`, followers, grade && `grade ${grade}`];
  const variant = (text, index) => html`<label class="option">
    ${
      choose &&
      html`<input type="radio" name="variant" checked=${choices.variant === index + 1}
        onInput=${() => choose({ variant: index + 1 })} />`
    }
    <span><small>Variant ${index + 1} ${chosen === index + 1 && badge("sent", fate)}</small>${text}</span>
  </label>`;
  return html`
    ${note && html`<p class="notice warn">${note}</p>`}
    ${choose && held && !asks && html`<p class="notice warn">${held}</p>`}
    ${personNotes(workspace, { ...influencer, notes, needs_check: asks })}
    ${readable({
      to: about.filter(Boolean).join(" · "),
      by: to ? `Email to ${to}` : "Instagram DM, which you send by hand",
      ...(from && { from }),
      campaign: campaign.name,
      ...(subject && { subject }),
    })}
    <fieldset class="variants">
      <legend>Written by ${WRITERS[generator]}</legend>
      ${variants.map(variant)}
    </fieldset>
    ${signature && html`<p class="option"><span><small>Signature</small>${signature}</span></p>`}
    ${
      proposal.result?.text &&
      !chosen &&
      html`<p class="option">
        <span><small>The reviewer's text ${badge("sent", fate)}</small>${proposal.result.text}</span>
      </p>`
    }`;
}
