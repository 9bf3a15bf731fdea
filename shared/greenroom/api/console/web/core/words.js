// Numbers, times and names as people read them.

import { now } from "./poll.js";

const UNITS = [
  [86_400_000, "d"],
  [3_600_000, "h"],
  [60_000, "min"],
];
const ACRONYMS = /\b(ai|dm|id|url|ses|smtp|tls|starttls|json)(?=s?\b)/gi;
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** `timeLimitSeconds` and `time_limit_seconds` both become "Time limit seconds". */
export function label(name) {
  const words = String(name)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.-]/g, " ")
    .toLowerCase();
  return words
    .replace(ACRONYMS, (word) => word.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());
}

export const number = (value) => value?.toLocaleString() ?? "–";
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)}%`);
export const moment = (time) => moments.format(new Date(time));

/** An actor of the audit log, such as `moderator:Sam`. Greenroom's own work is logged as `timer`. */
export const person = (actor) => (actor === "timer" ? "Greenroom" : actor.replace(":", " "));

const ROLES = {
  $sponsor: "the agent's sponsor",
  $admins: "the admins",
  $owner: "the owner",
  $self_issued: "tokens that people issue for themselves",
};

/** A name in a rule's `reviewers` or `tokens`. */
export const ruleName = (name) => (Object.hasOwn(ROLES, name) ? ROLES[name] : name);

/** The start of a token's id, which tells it from others of the same name. */
export const tokenTag = (id) => `#${id.slice(0, 6)}`;

export function duration(ms) {
  if (ms === null) return "–";
  const [size, unit] = UNITS.find(([size]) => ms >= 2 * size) ?? [1000, "s"];
  return `${Math.max(0, Math.round(ms / size))} ${unit}`;
}

export function ago(time) {
  const ms = now() - Date.parse(time);
  return ms < 10_000 ? "just now" : `${duration(ms)} ago`;
}

export const until = (time) => Date.parse(time) - now();

export function stopwatch(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
