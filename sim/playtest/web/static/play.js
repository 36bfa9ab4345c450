// Talks to the server, and lets the bots move at a pace that people can follow.

import { offerMoves, takeBack } from "./choosing.js";
import { part, showIf } from "./dom.js";
import { clickWasSent, keepingFocus, listen } from "./input.js";
import { sentence, showView } from "./show.js";

const GONE = "The game's server does not answer. If you stopped it, run rulesweep play again: the games that you played are stored.";
const FAILED = "The server could not do that. The terminal in which you started it may say why.";

let view = null, received = "";  // the latest view, and the text that it came as
let busy = false, waiting = null;  // whether a request is under way, and the action that is to follow
let timer, botMoves = 0, skipping = false;  // of the present run of bots' moves
let held = false;  // whether the game waits until a revealed position has been looked at
let seen = [], spoken = [];  // the events that need not be shown, or read out, again

const key = event => JSON.stringify([view.game, view.seat, event.seat, event.turn, event.revealed ?? event.words]);
const reveals = () => view.events.filter(event => event.revealed);
const pausing = () => part("#pause").checked && !skipping;

function speak() {
  const news = view.events.filter(event => event.new && !spoken.includes(key(event))).map(sentence);
  const lines = view.phase === "bots" && !held ? [] : [part("#prompt").textContent, ...view.ending];
  spoken = view.events.map(key);
  part("#spoken").textContent = [...news, ...lines, part("#advice").textContent].join("\n");
}

function render() {
  if (view.phase !== "bots") [botMoves, skipping] = [0, false];
  const last = view.events.at(-1);
  const unseen = reveals().findLast(event => !seen.includes(key(event)));
  held = Boolean(unseen) && (view.phase === "choose" || (view.phase === "bots" && pausing()));
  const reveal = held ? unseen : view.phase === "over" && last?.revealed ? last : null;
  keepingFocus(() => {
    showView(view, reveal, held);
    offerMoves(view, view.phase === "choose" && !held, move => act("move", move.number));
  });
  speak();
}

// Each of the first few moves of a run gets time to be read. A long run speeds up.
function driveBots() {
  clearTimeout(timer);
  if (view?.phase !== "bots" || held || part("#confirm").open) return;
  const pause = pausing() ? Math.max(60, 750 * 0.8 ** Math.max(botMoves - 3, 0)) : 0;
  timer = setTimeout(() => busy || (botMoves++, send("next")), pause);
}

// Resolves to a view's text and whether the action was refused, or else to the trouble in words.
async function request(action, move) {
  const order = action && {
    method: "POST", headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ action, version: view.version, move }),
  };
  try {
    const answer = await fetch(order ? "/act" : "/view", order), text = await answer.text();
    return answer.ok || answer.status === 409 ? { refused: !answer.ok, text } : { trouble: FAILED };
  } catch {
    return { trouble: GONE };
  }
}

// Without an action, it only asks how the game stands.
async function send(action, move) {
  clearTimeout(timer);
  busy = action ?? "view";
  part("main").setAttribute("aria-busy", true);
  const { refused, text, trouble } = await request(action, move);
  const follows = waiting, changed = !trouble && text !== received;
  busy = waiting = null;
  part("main").setAttribute("aria-busy", false);
  part("#trouble-words").textContent = trouble ?? "";
  showIf("#trouble", trouble);
  if (trouble) return;
  if (action) showIf("#refused", refused && action !== "next");
  if (changed) {
    view = JSON.parse(received = text);
    // What an undo comes back to has been seen, and what it takes back may be shown anew.
    if (action === "undo") seen = reveals().map(key);
    render();
  }
  if (action === "move") bringIntoView();
  // A move was chosen in the position that was on the screen, and must not be made in another.
  if (follows && (!changed || follows[0] === "undo" || follows[0] === "rematch")) send(...follows);
  else driveBots();
}

// After a move from far down the list, the position and what the others do must be in sight.
function bringIntoView() {
  if (part("#stage").getBoundingClientRect().top < 0 && part("#now").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

// What the person asks for. It waits for a request that the page has made of its own accord.
function act(action, move) {
  clickWasSent();
  if (!busy) send(action, move);
  else if (busy === "next" || busy === "view") waiting = [action, move];
}

function whenEnabled(selector, action) {
  part(selector).onclick = () => part(selector).getAttribute("aria-disabled") === "true" || act(action);
}

function rememberPause() {
  try {
    part("#pause").checked = localStorage.getItem("pause") !== "false";
    part("#pause").addEventListener("change", event => localStorage.setItem("pause", event.target.checked));
  } catch {
    // The browser forbids storage, so the choice lasts until a reload.
  }
}

const refresh = () => busy || send();

whenEnabled("#undo", "undo");
whenEnabled("#hint", "hint");
whenEnabled("#ready", "ready");
whenEnabled("#again", "rematch");
part("#rematch").onclick = () => {
  if (view.phase === "over" || view.phase === "error") return act("rematch");
  clearTimeout(timer);
  part("#confirm").showModal();
};
part("#stay").onclick = () => part("#confirm").close();
part("#leave").onclick = () => { part("#confirm").close(); act("rematch"); };
part("#confirm").onclose = part("#pause").onchange = driveBots;
part("#skip").onclick = () => { clickWasSent(); skipping = true; render(); driveBots(); };
part("#continue").onclick = () => {
  clickWasSent();
  seen = [...seen, ...reveals().map(key)];
  render();
  driveBots();
};
part("#retry").onclick = refresh;
addEventListener("focus", refresh);  // another tab may have played meanwhile
rememberPause();
listen(takeBack);
refresh();
