// What the agent says for a proposal, and what reviewers say about it.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { recall, remember } from "../core/saved.js";
import { moment, person } from "../core/words.js";

export const Justification = ({ proposal: { justification } }) =>
  justification &&
  html`<figure class="claim">
    <figcaption>The agent says why. Nothing has checked this.</figcaption>
    <blockquote>${justification}</blockquote>
  </figure>`;

/** `opened` is given where a comment can be added. */
export function Comments({ workspace, proposal: { id, comments }, opened }) {
  const writes = opened && workspace.can("proposals.decide");
  if (!comments.length && !writes) return null;
  const said = ({ by, at, text }) =>
    html`<li><span><b>${person(by)}</b> ${text}</span><small>${moment(at)}</small></li>`;
  return html`<h3>Comments</h3>
    ${comments.length > 0 && html`<ol class="timeline">${comments.map(said)}</ol>`}
    ${writes && html`<${NewComment} key=${id} id=${id} opened=${opened} />`}`;
}

/** The box keeps the focus after sending, or the next sentence would be read as verdict keys. */
function NewComment({ id, opened }) {
  const key = `comment:${id}`;
  const [text, setText] = useState(() => recall(key) ?? "");

  function write(next) {
    remember(key, next || null);
    setText(next);
  }

  async function onSubmit({ target: form }) {
    const answer = await opened.workspace.request("POST", `proposals/${id}/comments`, { text });
    const typed = form.elements.text.value;
    write(typed.startsWith(text) ? typed.slice(text.length) : typed);
    opened.put({ id, comments: answer.comments });
  }

  return html`<form class="comment" onSubmit=${onSubmit}>
    <input name="text" aria-label="Comment" required maxlength="500" autocomplete="off"
      placeholder="The agent reads this too" value=${text}
      onInput=${({ target }) => write(target.value)}
      onKeyDown=${({ key, target }) => key === "Escape" && target.blur()} />
    <button>Add comment</button>
  </form>`;
}
