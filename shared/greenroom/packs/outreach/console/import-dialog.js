// Importing a spreadsheet: choose it, see what was understood, then send it a chunk at a time.

import { bar, count, html, loading, number, openDialog, Store, toast, useStore } from "greenroom";
import { importPreview, unanswered } from "./import-preview.js";

const UPLOAD_MB = 4;

/** Opt-outs go first, so that an import that is cut short has added nobody without them. */
function chunksOf({ rows, opt_outs, chunk_rows }) {
  const split = (all, size) =>
    Array.from({ length: Math.ceil(all.length / size) }, (_, at) =>
      all.slice(at * size, (at + 1) * size),
    );
  const graded = (x) => rows.filter((row) => (row.grade === "X") === x);
  // An X also stores its address's place on the do-not-contact list.
  const people = [...split(graded(true), chunk_rows / 2), ...split(graded(false), chunk_rows)];
  return [
    ...split(opt_outs, chunk_rows).map((optOuts) => ({ optOuts })),
    ...people.map((rows) => ({ rows })),
  ];
}

export function openImport(workspace) {
  const upload = Object.assign(new Store(), { file: null, encoding: "", choices: {} });
  let latest = 0;

  async function preview(change) {
    const asked = ++latest;
    upload.update({ ...change, sheet: null, problem: null, progress: null });
    const { file, encoding, choices } = upload;
    if (!file) return;
    // The gateway would turn a larger file away without saying why.
    if (file.size > UPLOAD_MB * 2 ** 20) {
      const problem = `The file is over ${UPLOAD_MB} MB. Split it, or use greenroom influencers import.`;
      return upload.update({ problem });
    }
    const query = new URLSearchParams({
      encoding,
      name: file.name,
      choices: JSON.stringify(choices),
    });
    const outcome = await workspace.request("POST", `sheets?${query}`, file).then(
      (sheet) => ({ sheet, layout: sheet.layout }),
      ({ message, details }) => ({
        problem: message,
        ...(details?.columns && { layout: details }),
      }),
    );
    if (latest === asked) upload.update({ ...outcome, subject: asked });
  }

  /** After a failure, pressing Import again carries on from the chunk that failed. */
  async function submit({ target }) {
    const chunks = upload.sheet ? chunksOf(upload.sheet) : [];
    if (upload.file && !upload.sheet && !upload.problem)
      throw new Error("The file is still being read. Look over the preview, then import it.");
    if (upload.sheet && unanswered(upload.sheet))
      throw new Error("Nothing was imported. Once each question is answered, press Import again.");
    if (!chunks.length) throw new Error("Choose a file that has at least one row to import.");
    const fresh = { chunks: 0, rows: 0, created: 0, updated: 0, unchanged: 0, kept: 0, held: 0 };
    const progress = upload.progress ?? fresh;
    // The choices leave the screen, so that nothing changes under an import that has begun.
    upload.update({ progress });
    while (progress.chunks < chunks.length && target.isConnected) {
      const chunk = chunks[progress.chunks];
      const wait = chunk === chunks.at(-1);
      const done = await workspace.act("import_influencers", chunk, { wait });
      for (const tally of ["created", "updated", "unchanged"]) progress[tally] += done[tally];
      progress.kept += done.kept_x.length;
      progress.held += done.needs_check.length;
      progress.rows += chunk.rows?.length ?? 0;
      progress.chunks += 1;
      upload.update({ progress });
    }
    const { rows, created, updated, unchanged, kept, held } = progress;
    const stayed = kept ? ` ${number(kept)} stay graded X.` : "";
    const waiting = held ? ` ${number(held)} held for a check.` : "";
    const tally = `${number(created)} new, ${number(updated)} updated, ${number(unchanged)} unchanged`;
    toast(`Imported ${count(rows, "row")}: ${tally}.${stayed}${waiting}`);
  }

  const chooser = () => html`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({ target }) => preview({ file: target.files[0], choices: {}, layout: null })} />
      ${
        !upload.file &&
        html`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`
      }
    </label>`;

  function Steps() {
    const { file, sheet, problem, progress } = useStore(upload);
    if (progress)
      return html`<p role="status">
          ${number(progress.rows)} of ${count(sheet.rows.length, "row")} imported.
        </p>
        ${bar(progress.rows / (sheet.rows.length || 1))}`;
    return [
      chooser(),
      problem && html`<p class="notice bad" role="alert">${problem}</p>`,
      file && !sheet && !problem && loading(),
      file && importPreview(upload, preview),
    ];
  }

  // Watching the upload drops a press that comes too soon after a new preview to have read it.
  const dialog = { title: "Import influencers", action: "Import", wide: true, watched: upload };
  openDialog({ ...dialog, submit, body: Steps });
}
