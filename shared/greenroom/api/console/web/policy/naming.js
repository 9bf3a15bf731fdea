/** What to say before taking away tools that these rules name. */
export const stillNamed = (rules) =>
  rules.length
    ? `The policy names its tools, in ${rules.map((name) => `“${name}”`).join(", ")}. Change ${rules.length > 1 ? "those rules" : "that rule"} afterwards.`
    : "";
