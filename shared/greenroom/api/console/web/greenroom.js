// The console's bundle. What it exports is all that a pack's pages may rely on.

import { start } from "./main.js";

export { render } from "preact";
export { useEffect, useMemo, useRef, useState } from "preact/hooks";
export { Refusal } from "./core/api.js";
export { classes, html } from "./core/html.js";
export { useKeys } from "./core/keys.js";
export { now, poll } from "./core/poll.js";
export { Store, useStore, useTick } from "./core/store.js";
export * from "./core/words.js";
export { confirmAction, openAction, openToolForm } from "./parts/actions.js";
export * from "./parts/blocks.js";
export { closeDialogs, confirmDanger, openDialog } from "./parts/dialog.js";
export { Form, only, openForm } from "./parts/form.js";
export { icon, iconButton } from "./parts/icons.js";
export { beforeAndAfter, readable } from "./parts/readable.js";
export { usePager, useRemote } from "./parts/remote.js";
export { tickBox, useSelection } from "./parts/selection.js";
export { SettingsCard } from "./parts/settings-card.js";
export { toast } from "./parts/toast.js";
export { Waiting } from "./review/waiting.js";

// A pack's public page imports this bundle too, and has no console to start.
const root = document.getElementById("console");
if (root) start(root);
