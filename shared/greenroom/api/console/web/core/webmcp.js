// Offers the workspace's tools to an agent in the browser. Its calls go to the REST tool route,
// where they are gated as any agent's are.

let registration = new AbortController();

/** Replaces the last workspace's tools with this one's, or with none. */
export async function offerTools(workspace) {
  registration.abort();
  registration = new AbortController();
  const { signal } = registration;
  const context = document.modelContext ?? navigator.modelContext;
  if (!context || !workspace) return;
  const tools = [];
  let cursor = "";
  do {
    const query = `channel=${workspace.id}${cursor && `&cursor=${cursor}`}`;
    const page = await (await fetch(`api/v1/tools?${query}`)).json();
    if (signal.aborted) return;
    if (page.error) throw new Error(`The browser's agent has no tools. ${page.error}`);
    tools.push(...page.tools);
    cursor = page.next_cursor;
  } while (cursor);
  const register = (tool) => context.registerTool(declaration(workspace.id, tool), { signal });
  await Promise.all(tools.map(register)).catch((failure) => {
    // Aborting rejects the registrations that are still under way.
    if (!signal.aborted) throw failure;
  });
}

function declaration(workspaceId, { annotations, consequential, ...tool }) {
  return {
    ...tool,
    annotations: {
      readOnlyHint: annotations.readOnlyHint,
      consequentialHint: consequential,
      // Any result can quote a viewer, a spreadsheet or a model.
      untrustedContentHint: true,
    },
    execute: (input) => call(workspaceId, tool.name, input),
  };
}

const overflows = (value) =>
  typeof value === "number"
    ? !Number.isFinite(value)
    : typeof value === "object" && Object.values(value ?? {}).some(overflows);

/** The browser drops a thrown error's message, so a failure is returned as a value. */
async function call(workspaceId, name, input) {
  // The browser has already lost its digits, and JSON.stringify would send it as null.
  if (overflows(input))
    return {
      error: "A number is too large for a browser. Use MCP or REST.",
      code: "invalid_input",
    };
  try {
    const reply = await fetch(`api/v1/tools/${name}?channel=${workspaceId}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(input ?? {}),
    });
    return await reply.json();
  } catch {
    const error = "Greenroom did not answer. Retry a write only with the same idempotency_key.";
    return { error, code: "busy" };
  }
}
