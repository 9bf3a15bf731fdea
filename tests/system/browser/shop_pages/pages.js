import { card, html, useState } from "../greenroom.js";

function Credits({ workspace }) {
  const [given, setGiven] = useState(0);
  async function give() {
    await workspace.act("give_credit", { customer: "Ada" });
    setGiven(given + 1);
  }
  const actions = html`<button onClick=${give}>Credit Ada</button>`;
  return card({ title: "Credits", about: `Given here: ${given}`, actions });
}

export const pages = [{ section: "Shop", path: "credits", title: "Credits", view: Credits }];
