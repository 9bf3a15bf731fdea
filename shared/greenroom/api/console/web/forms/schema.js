// Reading a JSON Schema: which kind of field it needs.

import { isNumber } from "../core/json.js";
import { label } from "../core/words.js";

const SCALARS = ["string", "integer", "number"];

/** The schema with a local reference followed, and with null as the flag `nullable`. */
export function simplify(declared, root) {
  const { $ref, ...own } = typeof declared === "object" ? declared : {};
  const target =
    $ref?.startsWith("#") &&
    $ref
      .split("/")
      .slice(1)
      .reduce((at, key) => at?.[key], root);
  const { anyOf, oneOf, ...schema } = { ...target, ...own };
  const all =
    anyOf ?? oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ type })));
  if (!all) return schema;
  const options = all.filter((each) => each.type !== "null");
  const nullable = options.length < all.length;
  if (options.length === 1) return { ...schema, ...simplify(options[0], root), nullable };
  const simple = options.map((each) => simplify(each, root));
  if (simple.every((each) => "const" in each || each.enum))
    return { ...schema, nullable, enum: simple.flatMap((each) => each.enum ?? [each.const]) };
  return { ...schema, nullable, options: simple };
}

export function kindOf(schema) {
  if ("const" in schema) return "constant";
  if (schema.enum) return "choice";
  if (schema.options) return isDecimal(schema.options) ? "decimal" : "union";
  if (schema.allOf || schema.prefixItems || schema.$ref) return "json";
  if (schema.properties) return "object";
  if (schema.type === "array") return schema.items ? "list" : "json";
  if (schema.type === "boolean") return "boolean";
  // The console's own forms leave out the type of a text.
  const text = !schema.type && (schema.maxLength || schema.format);
  return SCALARS.includes(schema.type) || text ? "scalar" : schema.type ? "json" : "any";
}

// This is how Pydantic describes a Decimal.
const isDecimal = ([first, second, third]) =>
  !third && first.type === "number" && second.type === "string";

/** Whether the field for `schema` can show `value` without losing any of it. */
export function fits(schema, value) {
  // A browser empties a number box whose value is past a float's range.
  const numeric = isNumber(value) && Number.isFinite(Number(value));
  const isObject = typeof value === "object" && !Array.isArray(value) && !isNumber(value);
  switch (kindOf(schema)) {
    case "constant":
      return value === schema.const;
    case "choice":
      return schema.enum.includes(value);
    case "union":
      return schema.options.some((option) => fits(option, value));
    case "object":
      return isObject && tagsMatch(schema, value);
    case "list":
      return Array.isArray(value);
    case "boolean":
      return typeof value === "boolean";
    case "decimal":
      return numeric || typeof value === "string";
    case "scalar":
      return ["integer", "number"].includes(schema.type) ? numeric : typeof value === "string";
    default:
      return true;
  }
}

const tags = ({ properties = {} }) =>
  Object.entries(properties).filter(([, each]) => each.const !== undefined);

const tagsMatch = (schema, value) =>
  tags(schema).every(([name, tag]) => (value[name] ?? tag.const) === tag.const);

/** The option of a union that a value belongs to: of several objects, the one with its fields. */
export function optionFor({ options }, value) {
  const declares = ({ properties }) =>
    !properties || Object.keys(value).every((name) => name in properties);
  const exact = options.findIndex((option) => fits(option, value) && declares(option));
  return exact >= 0 ? exact : options.findIndex((option) => fits(option, value));
}

const TYPE_NAMES = { string: "Text", integer: "Whole number", boolean: "Yes or no", array: "List" };

export function optionTitle(option) {
  const [tag] = tags(option);
  if (option.title || tag) return option.title ?? label(tag[1].const);
  if (option.properties) return Object.keys(option.properties).map(label).join(", ");
  if (option.enum) return "One of a list";
  return label(option.const ?? option.format ?? TYPE_NAMES[option.type] ?? option.type ?? "JSON");
}

/** What a new entry or a newly chosen option starts as. */
export function blank(schema) {
  const constants = tags(schema).map(([name, tag]) => [name, tag.const]);
  const starts = { object: Object.fromEntries(constants), list: [], boolean: false };
  return schema.const ?? starts[kindOf(schema)];
}
