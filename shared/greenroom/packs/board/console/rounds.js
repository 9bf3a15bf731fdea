import {
  badge,
  card,
  empty,
  html,
  iconButton,
  moment,
  number,
  stat,
  table,
  twoLines,
  usePager,
  useRemote,
} from "greenroom";
import { renameRound, resultBadge, takeDownButton } from "./rows.js";
import { roundName, SIDES, userText, verdictOf } from "./terms.js";

export function Rounds({ workspace }) {
  const pager = usePager();
  const load = (query) =>
    Promise.all([workspace.read("get_board"), workspace.read("list_rounds", query)]);
  const [past, placeholder] = useRemote(workspace, load, { limit: 10, cursor: pager.cursor });

  function round(each) {
    const score = `Streamer ${number(each.streamerScore)}, chat ${number(each.chatScore)}`;
    const about = `${moment(each.completedAt)} · ${score}`;
    const actions = [
      each.sweepLabel && badge(null, each.sweepLabel),
      resultBadge(`${each.winner}_won`, verdictOf(each)),
      iconButton("pencil", `Rename ${roundName(each)}`, () => renameRound(workspace, each)),
    ];
    const result = (one) =>
      html`<li key=${one.id}>
        ${twoLines(userText(one.title), one.authorDisplayName)}
        ${resultBadge(one.result ?? "not_played")}
        ${takeDownButton(workspace, one)}
      </li>`;
    return card(
      { title: roundName(each), about, actions },
      html`<ol class="rows">${each.challenges.map(result)}</ol>`,
    );
  }

  function draw([{ overallScore, streaks, leaderboard }, page]) {
    if (!page.rounds.length)
      return empty(
        "play",
        "No round is complete yet",
        "Play one in the control room. Its results and the leaderboard appear here.",
      );
    const totals = Object.entries(SIDES).map(([side, name]) => [
      stat(
        `${name}'s points`,
        overallScore[`${side}Score`],
        html`<small>Rounds won: ${overallScore[`${side}RoundWins`]}</small>`,
      ),
      stat(
        `${name}'s streak`,
        streaks[side].current,
        html`<small>Best: ${streaks[side].best}</small>`,
      ),
    ]);
    const leaders = table(leaderboard, {
      Author: (each) => html`<span class="lines">${each.displayName}</span>`,
      Points: (each) => number(each.points),
      Played: (each) => each.played,
      Won: (each) => each.won,
    });
    return html`
      <div class="stats">${totals}</div>
      <div class="room"><div class="stack">${page.rounds.map(round)}${pager.view(page.nextCursor)}</div>
      <div class="stack">${card({ title: "Leaderboard" }, leaders)}</div></div>`;
  }

  return placeholder ?? draw(past);
}
