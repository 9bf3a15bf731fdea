// A box for trying chat commands as a viewer.

import { card, html, useState } from "greenroom";

const OUTCOMES = {
  accepted: "Accepted.",
  duplicate: "That was already counted.",
  ignored: "That is not a command. Try !challenge TEXT or !vote N.",
};

export function Trial({ workspace }) {
  const [message, setMessage] = useState({ name: "Test viewer", text: "" });
  const [reply, setReply] = useState(null);
  const type = (field) => (event) => {
    setMessage({ ...message, [field]: event.target.value });
    setReply(null);
  };

  async function send() {
    const answer = await workspace.send("POST", "chat", message);
    setReply(answer);
    if (answer.outcome === "accepted")
      setMessage((typed) => (typed.text === message.text ? { ...typed, text: "" } : typed));
  }

  return card(
    { title: "Try it as a viewer", about: "It counts, as real chat does." },
    html`
    <form class="stack trial" onSubmit=${send}>
      <input aria-label="Viewer's name" required value=${message.name} onInput=${type("name")} />
      <div class="row">
        <input aria-label="Chat message" placeholder="!challenge … or !vote 1" required
          value=${message.text} onInput=${type("text")} />
        <button>Send</button>
      </div>
      <small role="status">${reply && (OUTCOMES[reply.outcome] ?? reply.reason)}</small>
    </form>`,
  );
}
