// The box in which a person's groups are typed.

export const GROUPS = {
  maxLength: 200,
  description:
    "Separated by commas, as in finance, sales team. A policy rule can route to a group.",
};

export const groupsIn = (text) =>
  (text ?? "")
    .split(/[,\n]/)
    .map((each) => each.trim())
    .filter(Boolean);
