// Reads a list of JSON Schemas, and writes a list of made-up values for each. The seed is fixed.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");

const [, , modules, count] = process.argv;
const faker = createRequire(modules)("json-schema-faker").JSONSchemaFaker;

let state = 1;
const random = () => {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
};
const letters = () => random().toString(36).slice(2);

faker.option({
  random,
  optionalsProbability: 0.6,
  fillProperties: false,
  failOnInvalidFormat: false,
  failOnInvalidTypes: false,
  maxItems: 2,
});
faker.format("byte", () => Buffer.from(letters()).toString("base64"));
faker.format("url", () => `https://example.com/${letters()}`);

// The library knows base64 only as a format.
const schemas = JSON.parse(readFileSync(0, "utf8"), (_, value) =>
  value?.contentEncoding === "base64" ? { ...value, format: "byte" } : value,
);

const attempt = (schema) => {
  try {
    return [faker.generate(schema)];
  } catch {
    return [];
  }
};
const values = schemas.map((schema) =>
  Array.from({ length: Number(count) }, () => attempt(schema)).flat(),
);
process.stdout.write(JSON.stringify(values));
