// The three ways to add a connection.

import { html } from "../core/html.js";
import { STAY_OPEN } from "../parts/dialog.js";
import { openWithLogin, revealToken, signIn } from "./login.js";

const LARGEST_UPLOAD = 1_900_000;
const address = (title, description) => ({ format: "uri", maxLength: 2000, title, description });
const NAME = { maxLength: 24, description: "Lower case. Its tools' names begin with it." };
const ONLY = {
  maxLength: 100,
  title: "Only these tools",
  description: "Tags, or patterns such as issues/*, with spaces between. Leave it empty for all.",
};

const PERSONAL = {
  type: "boolean",
  title: "Personal",
  description:
    "Each person connects as themself, under My connections. A login that you give here is yours alone, and theirs will be of the same kind.",
};

export const KINDS = {
  mcp: {
    title: "MCP server",
    fields: { mcp: address("Address", "Its endpoint, which usually ends in /mcp or /sse.") },
    required: ["mcp"],
    methods: ["none", "header", "query", "basic", "oauth", "app", "client"],
  },
  openapi: {
    title: "HTTP API",
    fields: {
      openapi: address("OpenAPI address", "Or choose the file below."),
      base_url: address("Base URL", "Leave it empty to use the description's own."),
      force: {
        type: "boolean",
        title: "Add it anyway",
        description: "Even if that address is down, or answers 401.",
      },
    },
    methods: ["ask", "none", "header", "query", "basic", "token"],
  },
  runner: { title: "Runner", methods: ["none"] },
};

/** A file input, and a function that gives its file as the server takes it: gzipped, in base64. */
export function descriptionFile(required = false) {
  let file;
  const choose = ({ target }) => {
    [file] = target.files;
  };
  const input = html`<label class="field"><span>OpenAPI file</span>
    <input type="file" accept=".json,.yaml,.yml" required=${required} onInput=${choose} />
  </label>`;
  async function packed() {
    if (!file) return undefined;
    const zipped = await new Response(
      file.stream().pipeThrough(new CompressionStream("gzip")),
    ).bytes();
    const text = btoa(Array.from(zipped, (byte) => String.fromCharCode(byte)).join(""));
    if (text.length > LARGEST_UPLOAD)
      throw new Error("The file is too large to upload. Use its address, or the command line.");
    return text;
  }
  return { input, packed };
}

export function add(workspace, kind) {
  const { title, fields, required = [], methods } = KINDS[kind];
  const file = descriptionFile();
  openWithLogin(workspace, {
    title: `Add a connection: ${title}`,
    action: "Add",
    fields: { name: NAME, ...fields, only: ONLY, personal: PERSONAL },
    required: ["name", ...required],
    methods,
    extra: kind === "openapi" && file.input,
    async submit(values, login, offer) {
      const { name, mcp, openapi, base_url, force, personal } = values;
      const only = values.only?.split(/\s+/).filter(Boolean);
      const runner = kind === "runner";
      const body = { name, mcp, openapi, base_url, force, only, personal, runner };
      if (login?.browser)
        return signIn(workspace, name, login, { method: "POST", path: "connections", body });
      const description = await file.packed();
      if (kind === "openapi" && Boolean(description) === Boolean(openapi))
        throw new Error("Give either the description's address or its file.");
      const whole = { ...body, description, login, ask: values.method === "ask" };
      const added = await workspace.send("POST", "connections", whole).catch((refusal) => {
        if (!refusal.details?.security) throw refusal;
        offer(refusal.details.security);
      });
      if (!added) return STAY_OPEN;
      location.hash = workspace.href(`connections/${added.name}`);
      // After the move, which closes every dialog.
      if (added.token) addEventListener("hashchange", () => revealToken(added), { once: true });
    },
  });
}
