// Draws a position: its picture, else its text, else its fields.

import { element } from "./dom.js";

const { svg, shape } = Shapes;

export function fieldList(fields) {
  const rows = fields.map(({ name, lines }) =>
    element("div", "", element("dt", "", name), element("dd", "", ...lines.map(line => element("p", "", line)))));
  return element("dl", "fields", ...rows);
}

function picture({ box, shapes }) {
  const drawn = svg("g", { role: "img", "aria-label": "A picture of the position" });
  for (const one of shapes) drawn.append(shape(one));
  return svg("svg", { viewBox: [0, 0, ...box].join(" "), role: "group" }, drawn);
}

function body(position) {
  if (position.picture) return picture(position.picture);
  if (position.text) return element("pre", "", position.text);
  return position.fields.length ? fieldList(position.fields) : null;
}

// Null if there is nothing to show.
export function drawPosition(position) {
  const shown = body(position), legend = position.legend && element("p", "small", position.legend);
  return shown && element("div", "position", shown, legend);
}
