// Puts a view on the page: all of it but the moves to choose from.

import { element, fill, part, showIf } from "./dom.js";
import { drawPosition, fieldList } from "./position.js";

const RECENT = 6;

export const sentence = event => `Seat ${event.seat} ${event.words}`;

function seatCard(seat, view) {
  const team = seat.team && ` · ${seat.team}`;
  const who = element("span", "who", element("strong", "", `Seat ${seat.seat}`), element("small", "", seat.player + team));
  const unit = seat.standing === "out" ? "" : element("small", "", view.standing.split(":")[0]);
  const standing = seat.standing && element("span", "standing", seat.standing, unit);
  const card = element("li", `seat-${seat.seat}`, who, standing);
  card.title = seat.player + team + (seat.standing && `\n${view.standing}: ${seat.standing}`);
  card.classList.toggle("out", seat.standing === "out");
  if (seat.moves) card.setAttribute("aria-current", true);
  return card;
}

function eventLine(event, withTurn, staged) {
  const turn = withTurn ? element("small", "", event.turn ? `turn ${event.turn}` : "set-up") : "";
  const line = element("li", `seat-${event.seat}`, turn, element("strong", "", `Seat ${event.seat}`), ` ${event.words}`);
  if (event.revealed && event !== staged) {
    line.append(element("details", "", element("summary", "", "What it showed"), drawPosition(event.revealed) ?? ""));
  }
  return line;
}

function revealCard(event) {
  const caption = element("figcaption", "", element("span", "eyebrow", "Shown to everyone"), sentence(event));
  return element("figure", "reveal", caption, drawPosition(event.revealed) ?? "");
}

function showStage(view, reveal) {
  const curtain = view.phase === "handover" && element("div", `curtain seat-${view.seat}`,
    element("strong", "", `Seat ${view.seat}`), "Everyone else, please look away.");
  fill("#stage", reveal ? revealCard(reveal) : curtain || drawPosition(view.position));
}

function showEvents(view, reveal) {
  const recent = view.events.filter(event => event.new).slice(-RECENT);
  const earlier = view.events.filter(event => !recent.includes(event)).reverse();
  fill("#recent", ...recent.map(event => eventLine(event, false, reveal)));
  fill("#earlier ol", ...earlier.map(event => eventLine(event, true, reveal)));
  showIf("#earlier", earlier.length);
}

let notes = null, foldsNotes = true;

// The notes make room once the person has moved. A note that comes later opens them again.
function showNotes(view) {
  const words = view.notes.join("\n");
  if (notes !== null && words !== notes) {
    [part("#notes").open, foldsNotes] = [true, false];
  } else if (foldsNotes && view.can_undo) {
    part("#notes").open = foldsNotes = false;
  }
  notes = words;
  fill("#notes summary", `Notes (${view.notes.length})`);
  fill("#notes ul", ...view.notes.map(note => element("li", "", note)));
  showIf("#notes", view.notes.length);
}

function showHeading(view) {
  document.title = `${view.title} · rulesweep`;
  fill("#title", view.title);
  fill("#game", `Game ${view.game}`, ...view.rules.map(rule => element("code", "", rule)));
  showIf("#sheets", view.sheets.length);
  part("#sheets div").replaceChildren(fieldList(view.sheets));
  fill("#about", view.about);
  fill("#standing", view.standing && `The number beside each seat: ${view.standing}`);
}

// `reveal` is an event whose position is to be shown. If `held`, the game waits until it is seen.
export function showView(view, reveal, held) {
  showHeading(view);
  showNotes(view);
  fill("#seats", ...view.seats.map(seat => seatCard(seat, view)));
  showStage(view, reveal);
  showEvents(view, reveal);
  fill("#prompt", held ? "Have a look, then play on." : view.prompt);
  fill("#ending", ...view.ending.map(words => element("p", "", words)));
  fill("#error", view.error);
  part("#ready").textContent = `I am seat ${view.seat}`;
  showIf("#ready", view.phase === "handover");
  showIf("#continue", held);
  showIf("#skip", view.phase === "bots" && (!held || view.seats[view.seat - 1].standing === "out"));
  showIf("#again", view.phase === "over");
  part("#undo").setAttribute("aria-disabled", !view.can_undo);
  part("#hint").setAttribute("aria-disabled", view.phase !== "choose" || held);
  Object.assign(part("main").dataset, { phase: held ? "reveal" : view.phase, version: view.version });
  showIf("main", true);
}
