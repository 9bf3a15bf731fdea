// The board's settings.

import { html, only, SettingsCard, useMemo, useRemote } from "greenroom";

const POINTS = ["challengePoints", "selectionAward", "victoryAward"];
const EXTRAS = ["roundBonus", "sweepEnabled", "sweepPercent", "sweepLabel"];
const PRESET_POINTS = { arcade: 100, classic: 1 };

const SHOW = ["shortlistSize", "winnersCount", "autoNext", "autoNextSeconds", "publicPage"];
const MODEL = ["aiParsing", "aiTitles", "aiRoundNameTone"];
const WORDS = {
  properties: {
    words: { type: "string", title: "One word or phrase on each line", maxLength: 31_000 },
  },
};

const wordsIn = (text) =>
  (text ?? "")
    .split(/[,\n]/)
    .map((word) => word.trim())
    .filter(Boolean);

export function Rules({ workspace }) {
  const [settings, placeholder] = useRemote(workspace, () => workspace.get("settings"));
  const blocked = useMemo(() => ({ words: settings?.values.blockedWords.join("\n") }), [settings]);
  if (placeholder) return placeholder;

  const { values, forms } = settings;
  const save = (changes, shown) => workspace.send("PATCH", "settings", { changes, shown });

  /** Words are added and removed one by one, so that someone else's newer words stay. */
  async function saveWords({ words }, shown, saved = values.blockedWords) {
    const [typed, before] = [wordsIn(words), wordsIn(shown.words)];
    const kept = saved.filter((word) => typed.includes(word) || !before.includes(word));
    const added = typed.filter((word) => !before.includes(word));
    try {
      await save({ blockedWords: [...new Set([...kept, ...added])] }, { blockedWords: saved });
    } catch (refusal) {
      if (!refusal.details?.values) throw refusal;
      await saveWords({ words }, shown, refusal.details.values.blockedWords);
    }
  }

  const group = (fields) => ({ schema: only(forms.board, fields), values, save });
  return html`<div class="stack narrow">
    <${SettingsCard} title="Scoring" ...${group(["scoring", ...POINTS, ...EXTRAS])}
      about="A round keeps the rules that it had at its first vote or start."
      follow=${(now, before) => followPreset(forms.board, now, before)} />
    <${SettingsCard} title="The show" ...${group(SHOW)} />
    <${SettingsCard} title="Blocked words" schema=${WORDS} values=${blocked} save=${saveWords} merges
      about="New ideas that use one are refused. Take down anything that is already on air." />
    <${SettingsCard} title="The model" ...${group(MODEL)}
      about="With no model, the built-in parser and names are used." />
  </div>`;
}

/** Choosing a preset shows the values that it will save, and changing one of them is Custom. */
function followPreset({ properties }, now, before) {
  if (now.scoring === before.scoring) return { scoring: "custom" };
  if (!(now.scoring in PRESET_POINTS)) return {};
  return Object.fromEntries([
    ...POINTS.map((name) => [name, PRESET_POINTS[now.scoring]]),
    ...EXTRAS.map((name) => [name, properties[name].default]),
  ]);
}
