// Sending an approval that is bound to the preview which the reviewer read.

/** The plan that the server would run instead, if that is why it refused. */
export const newPlanIn = (refusal) =>
  refusal.code === "conflict" && refusal.details?.digest ? refusal.details : null;

/**
 * `unchecked` agrees to send a write whose present state cannot be read. `after` names a proposal
 * that must be executed first.
 */
export function approve(workspace, id, digest, edits, { unchecked = false, after } = {}) {
  const query = new URLSearchParams({ digest, unchecked, ...(after && { after }) });
  return workspace.request("POST", `proposals/${id}/approve?${query}`, edits);
}

/**
 * A choice that the card offers, such as a draft's variant, makes a plan of its own. That plan is
 * approved only if the card that it was chosen from has not changed.
 */
export async function approveAsRead(workspace, id, digest, choices = {}, options = {}) {
  try {
    return await approve(workspace, id, digest, choices, options);
  } catch (refusal) {
    const chosen = Object.keys(choices).length > 0 && newPlanIn(refusal);
    if (!chosen || (await workspace.get(`proposals/${id}`)).digest !== digest) throw refusal;
    return approve(workspace, id, chosen.digest, choices, options);
  }
}
