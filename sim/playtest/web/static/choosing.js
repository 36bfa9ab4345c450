// Choosing a move: on the picture, in the list or by a search, each of which narrows the others.

import { button, element, fill, part, showIf } from "./dom.js";
import { keepingFocus } from "./input.js";
import { FEW, matching, moveList } from "./moves.js";
import { Selection } from "./selection.js";
import { preview, spotLayer } from "./spots.js";

const search = part("#search");
let selection = new Selection([]), spots = [], hinted, play;

function moveButton(move) {
  const node = button(move === hinted ? "move hinted" : "move", move.words, () => play(move));
  node.dataset.move = move.number;
  node.onpointerenter = node.onfocus = () => preview(move.clicks.map(index => spots[index]));
  node.onpointerleave = node.onblur = () => preview([]);
  return node;
}

function drawList() {
  const left = selection.moves(), found = matching(left, search.value), all = selection.all.length;
  const some = found.length < all ? `${found.length.toLocaleString("en")} of ` : "";
  part("#count").textContent = `${some}${all.toLocaleString("en")} legal move${all === 1 ? "" : "s"}`;
  const list = moveList(found, hinted, found !== left, moveButton);
  fill("#moves", found.length ? list : element("p", "small", "No move has those words."));
}

function selectionWords() {
  const names = selection.picked.map(index => spots[index][5]).filter(Boolean).join(", ");
  const rest = selection.next().size ? "Now pick what comes next." : "Now pick a move from the list.";
  return [element("strong", "", names ? `${names[0].toUpperCase()}${names.slice(1)}. ` : ""), rest];
}

function hintedSpot() {
  return selection.moves().includes(hinted) ? hinted.clicks[selection.picked.length] : hinted?.clicks[0];
}

function draw() {
  part("#spots")?.remove();
  if (spots.length) part("#stage svg")?.append(spotLayer(spots, selection, hintedSpot(), pick));
  const entry = part(".spot.next.hinted") ?? part(".spot.next") ?? part(".spot.picked");
  entry?.setAttribute("tabindex", 0);
  showIf("#selection", selection.picked.length);
  showIf("#prompt", !selection.picked.length);
  fill("#selection span", ...selectionWords());
  drawList();
}

function redraw() {
  keepingFocus(draw);
  part("#spoken").textContent = selection.picked.length ? part("#selection span").textContent : "Nothing is picked.";
}

function pick(spot) {
  const before = [...selection.picked], move = selection.pick(spot);
  search.value = "";
  if (!move) return redraw();
  selection.picked = before;  // it stays as it is drawn until the server has answered
  play(move);
}

export function takeBack() {
  if (selection.picked.pop() !== undefined) redraw();
}

// Offers the moves of a view, or with `open` false none. Call it once the picture is drawn.
export function offerMoves(view, open, onPlay) {
  selection = new Selection(open ? view.moves : []);
  spots = open ? view.spots : [];
  hinted = selection.all.find(move => move.number === view.hint?.move);
  play = onPlay;
  search.value = "";
  showIf("#choices", open);
  showIf("#search", selection.all.length > FEW);
  // A few buttons keep their place from move to move. A long list must not push the news away.
  if (open) part("#choices")[view.moves.length > FEW || spots.length ? "before" : "after"](part("#recent"));
  fill("#advice", ...(hinted ? [element("span", "", `Hint from ${view.hint.bot}:`), moveButton(hinted)] : []));
  draw();
}

search.addEventListener("input", drawList);
search.addEventListener("keydown", event => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  event.stopPropagation();
  part("#moves .move")?.focus();
});
part("#back").onclick = takeBack;
