// Loads the browser code that packs bring. The server lists their files in the page.

import { toast } from "../parts/toast.js";

const loads = new Map();

/** What each named pack's pages.js exports, with its `name`. Packs with no pages are left out. */
export async function loadPacks(names) {
  for (const name of names) if (!loads.has(name)) loads.set(name, load(name));
  return (await Promise.all(names.map((name) => loads.get(name)))).filter(Boolean);
}

async function load(name) {
  const files = JSON.parse(document.getElementById("console").dataset.packs);
  const address = (file) => new URL(`${name}/${file}`, import.meta.url).href;
  if (!files.includes(`${name}/pages.js`)) return null;
  try {
    const [module] = await Promise.all([
      // A browser remembers a failed import, so the second try needs an address of its own.
      import(address("pages.js")).catch(() => import(address("pages.js?again"))),
      files.includes(`${name}/pages.css`) && addStyles(address("pages.css")),
    ]);
    return { pages: [], reviews: [], ...module, name };
  } catch (failure) {
    // One broken pack must not stop anyone from reviewing.
    toast(`The pages of the ${name} pack did not load: ${failure.message}`, "bad");
    return null;
  }
}

const addStyles = (href) =>
  new Promise((settled) => {
    const link = { rel: "stylesheet", href, onload: settled, onerror: settled };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
