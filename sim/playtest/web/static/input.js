// The keyboard, the focus and double clicks.

import { part } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const visible = node => node.getClientRects().length > 0 && !node.closest("details:not([open]) > :not(summary)");
const all = selector => [...document.querySelectorAll(selector)].filter(visible);

let byKeyboard = false;
let onBoard = true;  // whether the person last chose on the picture, rather than in the list
let lastPlace = null;  // where on the picture, in its own units
let lastClicked = null, sent = false;

function middle(node) {
  const box = node.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

function least(nodes, cost) {
  let best = null, lowest = Infinity;
  for (const node of nodes) {
    const own = cost(node);
    if (own < lowest) [best, lowest] = [node, own];
  }
  return best;
}

// The nearest one in that direction. If none lies there, the next or last in the page's order.
function neighbour(from, nodes, [dx, dy]) {
  const [x, y] = middle(from);
  return least(nodes, node => {
    const [a, b] = middle(node), ahead = (a - x) * dx + (b - y) * dy;
    const aside = Math.abs((a - x) * dy) + Math.abs((b - y) * dx);
    return ahead > 1 && (dy || aside <= 2 * ahead) ? ahead + 2 * aside : Infinity;
  }) ?? nodes[nodes.indexOf(from) + dx + dy];
}

function nearestSpot() {
  const spots = all(".spot.next");
  if (!lastPlace) return spots[0];
  return least(spots, node => {
    const { x, y } = node.getBBox();
    return Math.hypot(x - lastPlace.x, y - lastPlace.y);
  });
}

// Runs `change`. If that takes away what had the focus, it goes to what is to be done next.
export function keepingFocus(change) {
  const before = document.activeElement;
  change();
  const idle = before === document.body || before === part("#prompt");
  if (!idle && before.isConnected && visible(before)) return;
  const listed = all("#moves button, #moves summary")[0];
  const next = all("#continue, #ready")[0] ?? (onBoard && nearestSpot() || listed);
  if (byKeyboard && next) next.focus();
  else if (!idle) part("#prompt").focus({ preventScroll: !byKeyboard });
}

// Tells that the latest click has asked the server for something, so the page is about to change.
export function clickWasSent() {
  sent = true;
}

// The second half of a double click would land on whatever the first has brought up.
function onClick(event) {
  const control = event.target.closest("button, .spot"), same = control === lastClicked
    || (control?.dataset.spot !== undefined && control.dataset.spot === lastClicked?.dataset.spot);
  if (control && event.detail > 1 && (same ? control.id !== "undo" && control.id !== "back" : sent || !control.matches(".spot"))) {
    event.stopPropagation();
    return;
  }
  lastClicked = control;
  sent = false;
  if (control?.matches(".spot")) [onBoard, lastPlace] = [true, control.getBBox()];
  else if (control?.matches("#moves .move")) onBoard = false;
}

function onKey(event, onEscape) {
  byKeyboard = true;
  if (event.altKey || event.ctrlKey || event.metaKey || part("dialog[open]")) return;
  const { key, target } = event, spot = target.closest(".spot");
  if ((key === "Enter" || key === " ") && target.matches("button, .spot")) {
    if (spot || event.repeat) event.preventDefault();  // a key that is held down makes one move
    if (spot && !event.repeat) spot.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else if (ARROWS[key] && (spot || target.closest("#moves"))) {
    event.preventDefault();
    neighbour(target, all(spot ? ".spot" : "#moves button, #moves summary"), ARROWS[key])?.focus();
  } else if (key === "Escape" && !target.value) {
    onEscape();
  } else if (key === "/" && target !== part("#search") && visible(part("#search"))) {
    event.preventDefault();
    part("#search").focus();
  }
}

export function listen(onEscape) {
  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", event => onKey(event, onEscape));
  document.addEventListener("pointerdown", () => { byKeyboard = false; }, true);
  // The whole picture is one stop for Tab, at the spot that last had the focus.
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".spot")) return;
    part('.spot[tabindex="0"]')?.setAttribute("tabindex", -1);
    target.setAttribute("tabindex", 0);
  });
}
