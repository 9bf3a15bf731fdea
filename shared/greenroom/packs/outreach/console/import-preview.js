// What an import will do, and the choices that change it.

import { count, html, label, labelled, number, select, table } from "greenroom";

const SAMPLE = 5;
const NOTES_SHOWN = 500;
const ENCODINGS = {
  "": "Detect the encoding",
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp949: "Korean (CP949)",
  cp1252: "Western (CP1252)",
};
const FIELDS = {
  "": "Only wishes about contact",
  ignore: "Not imported",
  handle: "Instagram handle",
  link: "Profile URL",
  ...labelled(["name", "first_name", "last_name", "email", "followers", "grade", "category"]),
  ...labelled(["bio", "notes", "status", "platform", "needs_check"]),
  opt_out: "Do not contact",
  opt_in: "May be contacted",
};
// Several columns can hold each of these.
const SHARED = ["ignore", "notes", "status", "opt_out", "opt_in"];
const ANSWERS = {
  rows: { opt_out: "Do not contact them", people: "Ordinary people", ignore: "Leave out" },
  columns: {
    opt_out: "Yes means do not contact",
    opt_in: "Yes means may be contacted",
    notes: "Keep it as notes",
    ignore: "Do not import it",
  },
};

export const unanswered = (sheet) => sheet.questions.filter(({ answer }) => !answer).length;

export const importPreview = (upload, change) => [
  upload.sheet?.questions.length > 0 && questions(upload, change),
  upload.sheet && !unanswered(upload.sheet) && outcome(upload.sheet),
  settings(upload, change),
  upload.sheet?.rows.length > 0 && sample(upload.sheet.rows),
];

function questions({ sheet, choices }, change) {
  function question({ text, choice, key, answers, answer }) {
    const labels = Object.fromEntries(answers.map((each) => [each, ANSWERS[choice][each]]));
    const choose = (chosen) =>
      change({ choices: { ...choices, [choice]: { ...choices[choice], [key]: chosen } } });
    return html`<div class="question" key="${choice} ${key} ${text}">
      <span>${text}</span>
      ${select(text, answer ?? "", { ...(!answer && { "": "Choose…" }), ...labels }, choose)}
    </div>`;
  }
  const open = unanswered(sheet);
  return html`<div class="notice stack ${open ? "warn" : ""}">
    <b>${open ? `Answer ${count(open, "question")} before anything is imported` : "Your answers"}</b>
    ${sheet.questions.map(question)}
  </div>`;
}

function outcome({ source, rows, held, opt_outs, refused, warnings, layout }) {
  const blocked = rows.filter((row) => row.grade === "X").map((row) => `@${row.handle}`);
  const holding = new Set(held);
  const noted = rows
    .filter((row) => holding.has(row.handle))
    .map((row) => `@${row.handle}: ${row.notes ?? ""}`);
  const causes = (all) => all.map(({ row, cause }) => `Row ${row}: ${cause}`);
  const others = opt_outs.length;
  const facts = [
    `Read as ${source}.`,
    layout.sheets.length > 1 && `The file has ${count(layout.sheets.length, "sheet")}.`,
    others > 0 && `${number(others)} more ${others > 1 ? "addresses" : "address"} opted out.`,
  ];
  return html`
    <div>
      <h3>${count(rows.length, "row")} ready to import</h3>
      <p class="muted">${facts.filter(Boolean).join(" ")}</p>
    </div>
    ${notes(blocked, `${number(blocked.length)} will be graded X, do not contact`)}
    ${notes(noted, `${number(noted.length)} will get nothing until their note has been answered`)}
    ${notes(causes(refused), `${count(refused.length, "row")} will be left out`)}
    ${notes(causes(warnings), `${count(warnings.length, "cell")} to check, in rows that will be imported`)}`;
}

function notes(all, title) {
  if (!all.length) return null;
  return html`<div class="notice warn row-notes">
    <b>${title}</b>
    <ul tabindex="0" aria-label=${title}>
      ${all.slice(0, NOTES_SHOWN).map((line) => html`<li>${line}</li>`)}
      ${all.length > NOTES_SHOWN && html`<li>…and ${number(all.length - NOTES_SHOWN)} more.</li>`}
    </ul>
  </div>`;
}

function settings({ layout, choices, encoding }, change) {
  const sheets = Object.fromEntries((layout?.sheets ?? []).map((name) => [name, name]));
  const rows = Array.from({ length: Math.max(10, (layout?.header_row ?? 0) + 1) }, (_, row) =>
    row ? `Titles in row ${row}` : "No row of titles",
  );
  // The sheet and the header are pinned, so that a choice of column cannot move them.
  const pinned = () => ({ ...choices, sheet: layout.sheet, header_row: layout.header_row });
  const kinds = {
    "": "A list of people",
    ...(layout?.sheets.length > 1 && { sheet: "Do not contact anyone on this sheet" }),
    file: "Do not contact anyone in this file",
  };
  // Answers name rows and columns of one sheet, so they do not follow to another.
  const opt_outs = choices.opt_outs === "file" ? "file" : null;

  function map(letter, field) {
    // A field has one column, so the one that was chosen for it before lets go.
    const kept = Object.entries(choices.columns ?? {}).filter(
      ([other, each]) => other !== letter && (each !== field || SHARED.includes(field)),
    );
    const columns = Object.fromEntries(field ? [...kept, [letter, field]] : kept);
    return change({ choices: { ...pinned(), columns } });
  }

  const column = ({ letter, title, field, example }) => {
    const name = title || `Column ${letter}`;
    // The first is what becomes of a column that nobody has placed.
    const { "": _, ...placed } = FIELDS;
    const options = field && !choices.columns?.[letter] ? placed : FIELDS;
    return html`<div key=${letter}>
      <b>${name}</b>
      <small>${example || "Empty"}</small>
      ${select(`Read ${name} as`, field ?? "", options, (chosen) => map(letter, chosen))}
    </div>`;
  };

  return html`
    <div class="row">
      ${select("Kind of list", choices.opt_outs ?? "", kinds, (kind) =>
        change({ choices: { ...choices, opt_outs: kind || null } }),
      )}
      ${
        layout?.sheets.length > 1 &&
        select("Sheet", layout.sheet, sheets, (sheet) => change({ choices: { sheet, opt_outs } }))
      }
      ${
        layout &&
        select("Header", layout.header_row, rows, (row) =>
          change({ choices: { ...pinned(), header_row: Number(row), columns: {}, rows: {} } }),
        )
      }
      ${!layout?.sheet && select("Encoding", encoding, ENCODINGS, (encoding) => change({ encoding }))}
    </div>
    ${layout && html`<div class="column-map">${layout.columns.map(column)}</div>`}`;
}

function sample(rows) {
  const fields = ["handle", "name", "email", "followers", "grade", "notes"].filter((field) =>
    rows.some((row) => field in row),
  );
  const cell = (field) => (row) => (field === "followers" ? number(row[field]) : row[field]);
  const columns = Object.fromEntries(fields.map((field) => [label(field), cell(field)]));
  return html`<div class="card sample">${table(rows.slice(0, SAMPLE), columns)}</div>`;
}
