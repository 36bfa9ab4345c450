// The places on the picture that can be clicked.

const { svg, shape, label } = Shapes;

const isButton = ([, , fill]) => fill !== "none";

function bounds([kind, points, , size]) {
  const xs = points.filter((_, i) => i % 2 === 0), ys = points.filter((_, i) => i % 2);
  const reach = kind === "circle" ? size : 0;
  return {
    left: Math.min(...xs) - reach, right: Math.max(...xs) + reach,
    top: Math.min(...ys) - reach, bottom: Math.max(...ys) + reach,
  };
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const palette = document.createElement("canvas").getContext("2d");

// Dark or white, whichever can be read on this fill.
function inkOn(fill) {
  palette.fillStyle = "#fff";
  palette.fillStyle = fill;  // an opaque colour, however it was written, reads back as #rrggbb
  const [r, g, b] = [1, 3, 5].map(at => parseInt(palette.fillStyle.slice(at, at + 2), 16));
  return 0.3 * r + 0.59 * g + 0.11 * b < 140 ? "#fff" : "#1f2933";
}

function largestText(spot) {
  const [kind, , , , , text] = spot, { left, right, top, bottom } = bounds(spot);
  const width = (right - left) * (kind === "circle" ? 0.9 : 1);
  return Math.min(0.42 * (bottom - top), 1.45 * width / Math.max([...text].length, 1));
}

// Buttons share the size of their text, unless that would make one's much too small.
function face(spot, shared) {
  const [, , fill, , , text] = spot, { left, right, top, bottom } = bounds(spot);
  const size = Math.max(shared, 0.75 * largestText(spot));
  return [shape(spot), label((left + right) / 2, (top + bottom) / 2, size, inkOn(fill), text)];
}

function outline(spot, className) {
  const node = shape(spot);
  node.setAttribute("class", className);
  return node;
}

function clickable(spot, index, state, hinted, textSize) {
  const name = spot[5] || `place ${index + 1}`;
  return svg("g", {
    class: `spot ${state} ${isButton(spot) ? "filled" : "bare"}${hinted ? " hinted" : ""}`,
    role: "button", tabindex: -1, "data-spot": index, "aria-pressed": state === "picked",
    "aria-label": hinted ? `${name} (hint)` : name,
  }, svg("title", {}, name), ...(isButton(spot) ? face(spot, textSize) : []), outline(spot, "ring"));
}

// `hinted` is the spot to pick next for the move of a hint.
// What can come next lies on top of what was picked, and that on what could be picked instead.
// But where the next buttons take the place of earlier ones, none of the earlier ones is drawn.
export function spotLayer(spots, selection, hinted, onPick) {
  const next = selection.next(), earlier = [...selection.alternatives().keys()].filter(i => !next.has(i));
  const buttons = indices => indices.map(i => spots[i]).filter(isButton).map(bounds);
  const front = buttons([...next]), replaced = buttons(earlier).some(a => front.some(b => overlap(a, b)));
  const kept = earlier.filter(i => !(replaced && isButton(spots[i])));
  const picked = kept.filter(i => selection.picked.includes(i)), others = kept.filter(i => !picked.includes(i));
  const textSize = Math.min(...[...next, ...kept].map(i => spots[i]).filter(isButton).map(largestText));
  const layer = svg("g", { id: "spots", class: selection.picked.length ? "begun" : "" });
  for (const [state, indices] of [["other", others], ["picked", picked], ["next", next]]) {
    for (const index of indices) {
      const node = clickable(spots[index], index, state, index === hinted, textSize);
      node.addEventListener("click", () => onPick(index));
      layer.append(node);
    }
  }
  layer.append(svg("g", { id: "preview", "aria-hidden": true }));
  return layer;
}

// Outlines the spots of a move that is pointed at in the list.
export function preview(spots) {
  document.getElementById("preview")?.replaceChildren(...spots.map(spot => outline(spot, "ring")));
}
