import { html } from "../core/html.js";

const PATHS = {
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  play: "M3 5h18v14H3zM10 9.5l4.5 2.5-4.5 2.5z",
  send: "M20 4L3.5 10.5l7 3 3 7zM20 4l-9.5 9.5",
  chart: "M4 4v16h16M9 16v-4M13.5 16V8M18 16v-6",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  arrow: "M5 12h14M13 6l6 6-6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19z",
  alert: "M12 4l9 16H3zM12 10v4M12 17v.01",
  box: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20a7 5.5 0 0 1 14 0",
  door: "M6 20V10a6 6 0 0 1 12 0v10zM14.5 13.5v1",
};

export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]}/></svg>`;

export const iconButton = (name, title, onClick) =>
  html`<button type="button" class="quiet square" title=${title} aria-label=${title}
    onClick=${onClick}>${icon(name)}</button>`;
