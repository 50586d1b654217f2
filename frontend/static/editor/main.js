// Starts the editor on the set that came with the page.

import { Finishing } from "./actions/finishing.js";
import { offerGuide } from "./actions/guiding.js";
import { toStart } from "./actions/moving.js";
import { byId, el } from "./dom.js";
import { Editor } from "./editor.js";
import { commandTable } from "./input/commands.js";
import { canWait, listenToKeys, release } from "./input/keys.js";
import { listenToPointer } from "./input/pointer.js";
import { Scheme } from "./model/scheme.js";
import { watchForLeftovers } from "./saving/watch.js";
import { drawBars } from "./view/bars.js";
import { drawCards } from "./view/cards.js";
import { drawNotices } from "./view/notices.js";

const start = JSON.parse(byId("start").textContent ?? "");
const loading = new Scheme(start.scheme, start.rule).hasLevels ? importLevels() : undefined;
// The text that came with the page is painted first.
if (!document.hidden) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
const levels = await loading;
export const editor = new Editor(start);
const finishing = new Finishing(editor);
editor.levels = levels && new levels.Levels(editor, finishing);
const { outbox } = editor.store;
const installed = new Set();
/** Which set's cursor has been put at its start. @type {Editor["cursor"] | undefined} */
let started;

editor.on("open", () => {
  editor.levels?.open();
  editor.setOwnCommands(commandTable(editor, finishing));
  if (started !== editor.cursor) toStart(editor);
  started = editor.cursor;
  installPlugins();
  addLevels();
});
editor.on("draw", () => {
  drawBars(editor, finishing);
  drawNotices(editor);
  drawCards(editor);
});
editor.sheet.element.focus();
editor.open(editor.start.set);
listenToKeys(editor);
listenToPointer(editor);
offerGuide(editor);
outbox.flush();
watchForLeftovers(byId("notices"), editor.start.outbox);
queueMicrotask(useEarlyKeys); // once the set is drawn

addEventListener("hashchange", () => toStart(editor));
for (const name of ["online", "focus"]) addEventListener(name, () => editor.reload());
addEventListener("beforeunload", (event) => {
  commitTyping();
  if (outbox.waiting.length && !outbox.durable) event.preventDefault();
});
document.addEventListener("visibilitychange", () => (document.hidden ? commitTyping() : editor.reload()));
for (const name of ["input", "change", "focusout"]) {
  const track = (/** @type {Event} */ { target }) => {
    if (!(target instanceof Element && target.matches("[data-typed]"))) return;
    editor.typing = name === "input";
    editor.update("draw");
  };
  document.addEventListener(name, track, { capture: true });
}

/** The plain text showed no cursor, so keys were meant for its beginning, and for the editor without a plug-in's own. */
function useEarlyKeys() {
  /** @type {KeyboardEvent[]} */
  const pressed = Reflect.get(window, "takeEarlyKeys")();
  const keys = pressed.filter((key) => canWait(editor, key));
  release(editor, keys, editor.cursor.row === 0 && !editor.start.plugins.length);
}

/** Turns what is being typed into an edit, since the page may not come back. */
function commitTyping() {
  if (editor.typing) document.activeElement?.dispatchEvent(new Event("change"));
}

/** A lead may add the need for them while the page is open. */
async function addLevels() {
  if (editor.levels || !editor.scheme.hasLevels) return;
  const loaded = await importLevels();
  if (!loaded) return sayNotLoaded();
  editor.levels ??= new loaded.Levels(editor, finishing);
  editor.update("open");
}

function importLevels() {
  return import("../levels/levels.js").catch(() => undefined);
}

function sayNotLoaded() {
  editor.say("Part of this page did not load. Please reload it.");
}

async function installPlugins() {
  for (const plugin of [...editor.start.plugins, ...editor.set.plugins]) {
    if (installed.has(plugin.module)) continue;
    installed.add(plugin.module);
    if (plugin.style) document.head.append(el("link", { rel: "stylesheet", href: plugin.style }));
    const loaded = await import(plugin.module).catch(sayNotLoaded);
    loaded?.install(editor, plugin);
  }
}
