// The legal moves as buttons. Of thousands, only those that are asked for are built.

import { button, element } from "./dom.js";

export const FEW = 12;  // so many need no search
const UNFOLDED = 30;  // so many are shown with their groups open
const BATCH = 100;

// The moves that have every word that was typed. Those that have the very phrase come first.
export function matching(moves, typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean), phrase = words.join(" ");
  if (!phrase) return moves;
  const ranked = [[], [], [], []];
  for (const move of moves) {
    const own = move.words.toLowerCase(), text = `${move.group.toLowerCase()} ${own}`;
    if (!words.every(word => text.includes(word))) continue;
    ranked[own === phrase ? 0 : ` ${own} `.includes(` ${phrase} `) ? 1 : own.includes(phrase) ? 2 : 3].push(move);
  }
  return ranked.flat();
}

function inBatches(holder, items, build, from = 0) {
  const built = items.slice(from, from + BATCH).map(build), left = items.length - from - BATCH;
  holder.append(...built);
  if (left > 0) {
    holder.append(button("more", `Show more (${left.toLocaleString("en")} left)`, event => {
      event.target.remove();
      const first = inBatches(holder, items, build, from + BATCH);
      (first.querySelector("summary") ?? first).focus();
    }));
  }
  return built[0];
}

function grouped(moves) {
  const groups = new Map();
  for (const move of moves) {
    if (!groups.has(move.group)) groups.set(move.group, []);
    groups.get(move.group).push(move);
  }
  return [...groups];
}

// `moveButton` builds the button of a move. A `flat` list keeps its order, and has no groups.
export function moveList(moves, hinted, flat, moveButton) {
  const row = (holder, some) => (inBatches(holder, some, moveButton), holder);
  const groups = grouped(moves);
  if (flat || groups.length < 2 || moves.length <= FEW) return row(element("div", "row"), moves);

  function group([name, some]) {
    if (some.length === 1) return moveButton(some[0]);
    const size = element("span", "size", some.length.toLocaleString("en"));
    const holder = element("div", "row"), summary = element("summary", "", `${name || "other"} … `, size);
    const fold = element("details", "group", summary, holder);
    const build = () => holder.firstChild || row(holder, some);
    fold.addEventListener("toggle", build);
    if (moves.length <= UNFOLDED || some.includes(hinted)) fold.open = Boolean(build());
    return fold;
  }

  const list = element("div", "row");
  inBatches(list, groups, group);
  return list;
}
