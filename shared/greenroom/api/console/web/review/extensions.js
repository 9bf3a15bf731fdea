// What a pack adds to the review of its own proposals: a preview, choices, keys or an edit form.

/**
 * The first of the packs' `reviews` that matches the proposal, or one that adds nothing. An edit
 * that waits for more approvals is shown plainly, or a pack's default choices would undo it.
 */
export function reviewOf(workspace, proposal) {
  if (proposal.status === "pending" && proposal.edits) return {};
  const reviews = workspace.modules.flatMap((pack) => pack.reviews);
  return reviews.find((each) => each.matches(proposal)) ?? {};
}
