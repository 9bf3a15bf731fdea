// Signs in, then follows the address bar from page to page.

import { closeDialogs, openDialog } from "../parts/dialog.js";
import { dismissToast, toast } from "../parts/toast.js";
import { noteOpened, showAddress } from "./address.js";
import { request } from "./api.js";
import { html } from "./html.js";
import { loadPacks } from "./packs.js";
import { locate, parseAddress, placeOf } from "./routes.js";
import { forgetAll } from "./saved.js";
import { Store } from "./store.js";
import { offerTools } from "./webmcp.js";
import { Workspace } from "./workspace.js";

const LINK = "#login=";
const CONSENT = "#connect?";
const WANTED = "wanted";
const RECHECK_MS = 250;
const RETRY_MS = 3000;
const ENDED = "Your session has ended. Sign in again to go on where you were.";
const NO_COOKIE =
  "The link worked, but this browser did not keep the cookie. Allow cookies here, or open a " +
  "new link in another browser: some keep it only over HTTPS.";

export class Session extends Store {
  /** Undefined until the server has answered, and null if nobody is signed in. */
  person;
  problem = null;
  workspace = null;
  route = null;
  /** The request of an OAuth client, while its consent page is open. */
  consent = null;
  /** Counts the addresses opened. A page starts afresh at each, and at nothing else. */
  visit = 0;
  #turn = 0;
  #visits = 0;

  start() {
    addEventListener("hashchange", () => {
      this.#visits += 1;
      dismissToast();
      // A link may name a workspace that is newer than this tab.
      const known = this.person && placeOf(this.person, parseAddress(location.hash));
      return known && !location.hash.startsWith(LINK) ? this.#navigate(this) : this.identify();
    });
    // Someone who is signed out here may have opened a link in another tab.
    addEventListener("focus", () => this.person === null && this.identify());
    return this.identify();
  }

  /** Asks who is signed in, redeeming the link in the address bar if there is one. */
  identify = async () => {
    const { secret, address } = linkIn(location.hash);
    if (secret) history.replaceState(null, "", address);
    const refusal =
      secret &&
      (await redeem(secret, false).then(
        () => null,
        (reason) => reason,
      ));
    const asks = refusal?.code === "conflict";
    await this.#greet(asks ? null : refusal?.message, Boolean(secret));
    if (asks) this.#askToSwitch(secret, address, refusal.message);
  };

  async #greet(linkProblem, redeemed) {
    let problem = linkProblem || null;
    const person = await request("GET", "session").catch((refusal) => {
      if (refusal.code === "unauthenticated") {
        if (redeemed) problem ??= NO_COOKIE;
        if (this.person) problem ??= ENDED;
        return null;
      }
      // An outage is not a sign-out.
      setTimeout(this.identify, RETRY_MS);
      if (!this.person) problem ??= refusal.message;
      return this.person ?? null;
    });
    if (person && problem) toast(problem, "bad");
    keepAddress(person);
    await this.#navigate({ person, problem: problem ?? (person ? null : this.problem) });
  }

  #askToSwitch(secret, address, message) {
    openDialog({
      title: "Sign in as someone else?",
      action: "Switch",
      body: () => html`<p>${message} You would be signed out as ${this.person?.name}.</p>
        <p class="muted">If you cancel, the link stays unused, so you can pass it on.</p>`,
      submit: async () => {
        await redeem(secret, true);
        forgetAll();
        history.replaceState(null, "", address);
        await this.#greet(null, true);
      },
    });
  }

  signOut = async () => {
    await request("DELETE", "session");
    forgetAll();
    if (!this.consent) history.replaceState(null, "", location.pathname);
    keepAddress(null);
    await this.#navigate({ person: null, problem: null });
  };

  async #navigate({ person, problem }) {
    const turn = ++this.#turn;
    const { hash } = location;
    const address = parseAddress(hash);
    const consent = hash.startsWith(CONSENT) ? hash.slice(CONSENT.length) : null;
    const place = person && !consent && placeOf(person, address);
    const packs = place ? await loadPacks(place.packs) : [];
    if (turn !== this.#turn) return;
    const workspace = this.#enter(person, place, packs);
    const route = workspace && locate(workspace, packs, address);
    if (workspace !== this.workspace || this.visit !== this.#visits) closeDialogs();
    noteOpened(hash);
    this.update({ person, problem, workspace, route, consent, visit: this.#visits });
    if (!workspace) return;
    const { page, section } = route;
    if (address.page !== page.path) showAddress(workspace.href(page.path));
    document.title = `${section.title} · ${workspace.name} · Greenroom`;
    workspace.watch(page.live, () => setTimeout(this.identify, RECHECK_MS));
  }

  #enter(person, place, packs) {
    const { workspace: current } = this;
    if (current && place?.id === current.id && person.name === this.person.name) {
      const changed = String([place.packs, place.role]) !== String([current.packs, current.role]);
      Object.assign(current, place, { modules: packs });
      if (changed) offerTools(current.can("tools.lend") ? current : null);
      return current;
    }
    current?.leave();
    const workspace = place ? new Workspace(place, packs) : null;
    offerTools(workspace?.can("tools.lend") ? workspace : null);
    return workspace;
  }
}

/** A link is `#login=SECRET`, and may go on to name a page: `#login=SECRET/workspace/page`. */
function linkIn(hash) {
  if (!hash.startsWith(LINK)) return {};
  const [secret, ...page] = hash.slice(LINK.length).split("/");
  return { secret, address: page.length ? `#/${page.join("/")}` : location.pathname };
}

const redeem = (secret, allowSwitch) => request("POST", "session", { secret, switch: allowSwitch });

/** An address opened while signed out is opened again after signing in, in whichever tab. */
function keepAddress(person) {
  const wanted = localStorage.getItem(WANTED);
  if (!person) {
    if (location.hash.startsWith("#/")) localStorage.setItem(WANTED, location.hash);
    // Only in this tab, so that a request for access never turns up unasked.
    if (location.hash.startsWith(CONSENT)) sessionStorage.setItem(CONSENT, location.hash);
    return;
  }
  const asked = sessionStorage.getItem(CONSENT);
  sessionStorage.removeItem(CONSENT);
  if (asked && !location.hash) history.replaceState(null, "", asked);
  localStorage.removeItem(WANTED);
  if (wanted && !location.hash && placeOf(person, parseAddress(wanted)))
    history.replaceState(null, "", wanted);
}
