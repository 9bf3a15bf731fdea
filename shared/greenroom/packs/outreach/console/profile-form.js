// Adding an influencer, and editing one.

import { only, openAction } from "greenroom";

const FIELDS = ["handle", "name", "email", "followers", "grade", "category", "bio", "notes"];

/** With `person` it edits them, and sends only what changed, so that no newer edit is undone. */
export async function openProfileForm(workspace, person) {
  const { input } = await workspace.get("forms/add_influencer");
  // These allow enough characters to be drawn as boxes of several lines.
  for (const name of ["handle", "email"]) input.properties[name].format = "text";
  const update = (fields) => [
    "update_influencer",
    { ...fields, influencerId: person.id, liftX: person.grade === "X" },
  ];
  await openAction(workspace, {
    title: person ? `Edit @${person.handle}` : "Add an influencer",
    action: "Save",
    schema: only(input, FIELDS),
    initial: person,
    unchanged: person && update(Object.fromEntries(FIELDS.map((name) => [name, person[name]]))),
    call: (form) => (person ? update(form.changes()) : ["add_influencer", form.values()]),
  });
}
