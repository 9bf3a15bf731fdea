// Builds the console's bundle and each built-in pack's. With --check it writes nothing, and fails
// if the committed bundles differ from what the source gives. Run it from the repository's root.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const PACKS = "shared/greenroom/packs";
const LIBRARIES = ["preact", "htm", "diff"];

// A pack's files are served one folder below the console's bundle, and share its Preact.
const sharedBundle = {
  name: "greenroom",
  setup: (builder) =>
    builder.onResolve({ filter: /^greenroom$/ }, () => ({
      path: "../greenroom.js",
      external: true,
    })),
};

/** The built files by name. Each of `entries`, and each HTML page, may have a .js and a .css. */
async function bundle(source, entries) {
  const files = readdirSync(source);
  const copied = files.filter((name) => /\.(html|svg)$/.test(name));
  const stems = [...entries, ...copied.map((name) => name.replace(/\.\w+$/, ""))];
  const { outputFiles } = await build({
    entryPoints: files
      .filter((name) => stems.includes(name.replace(/\.(js|css)$/, "")))
      .map((name) => join(source, name)),
    bundle: true,
    format: "esm",
    minify: true,
    charset: "utf8",
    outdir: "bundles",
    write: false,
    plugins: [sharedBundle],
  });
  return Object.fromEntries([
    ...copied.map((name) => [name, readFileSync(join(source, name), "utf8")]),
    ...outputFiles.map(({ path, text }) => [basename(path), text]),
  ]);
}

function notice(library) {
  const read = (name) => readFileSync(join("node_modules", library, name), "utf8");
  return `${library} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE").trim()}\n`;
}

function committed(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

const folders = {
  "shared/greenroom/api/console/bundles": {
    ...(await bundle("shared/greenroom/api/console/web", ["greenroom"])),
    "LICENSES.txt": `greenroom.js includes these libraries.\n\n${LIBRARIES.map(notice).join("\n\n")}`,
  },
};
for (const source of readdirSync(PACKS).map((pack) => join(PACKS, pack, "console"))) {
  if (existsSync(source)) folders[join(source, "bundles")] = await bundle(source, ["pages"]);
}

for (const [folder, built] of Object.entries(folders)) {
  const found = committed(folder);
  const stale = Object.keys({ ...found, ...built }).filter((name) => found[name] !== built[name]);
  for (const name of stale) {
    if (process.argv.includes("--check")) {
      console.error(`${join(folder, name)} does not match its source. Run make console.`);
      process.exitCode = 1;
    } else if (name in built) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, name), built[name]);
    } else rmSync(join(folder, name));
  }
}
