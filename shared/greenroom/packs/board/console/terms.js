// How challenges, clocks and results are worded, in the control room and on the overlay.

import { count, html, now, stopwatch, until } from "greenroom";

export const SIDES = { streamer: "Streamer", chat: "Chat" };
export const RESULTS = {
  streamer_won: "Streamer won",
  chat_won: "Chat won",
  skipped: "Skipped",
  voided: "Voided",
};

export const roundName = (round) => round.name ?? `Round ${round.number}`;
export const verdictOf = (round) => (round.winner ? `${SIDES[round.winner]} wins` : "A tie");

// Controls that would reorder the text around them, and blanks that `html` would show by code.
const UNSEEN = /[\u202a-\u202e\u2066-\u2069\u200b\u2060\ufeff\u{e0000}]/gu;

/** Viewers' text as it goes on air, without those or piles of accents. */
export const tamed = (text) => text.replace(/(\p{M}{3})\p{M}+/gu, "$1").replace(UNSEEN, "");

export const userText = (text) => html`<bdi>${tamed(text)}</bdi>`;

/** It keeps a right-to-left name from swapping places with the words beside it. */
const isolated = (text) => text && userText(text);

const dotted = (...parts) =>
  parts.filter(Boolean).flatMap((part, at) => (at ? [" · ", part] : [part]));

/** What goes on air beside a title, and any `notes`. */
export function detailsOf(challenge, ...notes) {
  const objective = challenge.objective !== challenge.title && isolated(challenge.objective);
  return dotted(objective, termsOf(challenge), ...notes);
}

export function termsOf({ authorDisplayName, game, timeLimitSeconds, maxAttempts }) {
  const limits = [
    timeLimitSeconds && `${stopwatch(timeLimitSeconds * 1000)} limit`,
    maxAttempts && count(maxAttempts, "attempt"),
  ];
  return dotted(isolated(authorDisplayName), isolated(game), ...limits);
}

/** The running attempt's clock. With no time limit it counts up. */
export function clockOf({ startedAt, endsAt, pausedAt, timeUp, secondsPlayed }) {
  if (!pausedAt && until(startedAt) > 0)
    return { state: "Starts in", time: stopwatch(until(startedAt)), running: false };
  const at = pausedAt ? Date.parse(pausedAt) : now();
  const ms = endsAt ? Date.parse(endsAt) - at : at - Date.parse(startedAt) + secondsPlayed * 1000;
  if (timeUp || (endsAt && ms <= 0))
    return { state: "Time is up", time: stopwatch(0), running: false };
  return {
    state: pausedAt ? "Paused" : endsAt ? "Time left" : "Elapsed",
    time: stopwatch(ms),
    running: !pausedAt,
  };
}

export function attemptsOf({ attemptsUsed }, { maxAttempts }) {
  if (!maxAttempts) return count(attemptsUsed, "attempt");
  if (attemptsUsed <= maxAttempts) return `${attemptsUsed} of ${count(maxAttempts, "attempt")}`;
  return `${count(attemptsUsed, "attempt")}, ${attemptsUsed - maxAttempts} over the limit`;
}

export const mostVotes = (ballot) => Math.max(1, ...ballot.entries.map((entry) => entry.votes));
