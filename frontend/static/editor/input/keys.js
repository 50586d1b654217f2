// Turns key presses into commands, on any keyboard layout.

import { TYPED, toText } from "./keyboard.js";

/** @import {Editor} from "../editor.js" */

/**
 * The names that a key press may have, the likeliest first. A Latin letter counts as printed on its key. Other
 * scripts, and the digits that a French keyboard has under Shift, count by their place on the keyboard.
 * @param {KeyboardEvent} event
 */
export function keyNames(event) {
  const typed = event.key === " " ? "space" : event.key.toLowerCase();
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  const altGr = event.getModifierState("AltGraph");
  const held = altGr ? "" : `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.altKey ? "alt+" : ""}`;
  const shift = event.shiftKey ? "shift+" : "";
  if (/^[a-z]/.test(typed) && typed !== "dead") return [held + shift + typed];
  return [held + shift + typed, held + typed, ...(place && !altGr ? [held + shift + place] : [])];
}

/**
 * Whether a key that the editor cannot take yet is worth keeping until it can.
 * @param {Editor} editor @param {KeyboardEvent} event
 */
export function canWait(editor, event) {
  const typed = /** @type {Element} */ (event.target).closest(`dialog, select, ${TYPED}`);
  if (typed || event.ctrlKey || event.metaKey || event.repeat || ["Enter", "Tab"].includes(event.key)) return false;
  return keyNames(event).some((name) => editor.commands.some((each) => each.keys.includes(name)));
}

/**
 * Uses keys that have waited, or else says that they were not used.
 * @param {Editor} editor @param {KeyboardEvent[]} keys @param {boolean} apt Whether they would act where they were meant.
 */
export async function release(editor, keys, apt) {
  if (!apt && keys.length) editor.sayAlso("The keys that you pressed meanwhile were not used.");
  for (const key of apt ? keys : []) {
    await undefined; // each key finds the one before it drawn
    editor.sheet.element.dispatchEvent(new KeyboardEvent("keydown", key));
  }
}

/** @param {Editor} editor */
export function listenToKeys(editor) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.isComposing || !event.key || document.querySelector("dialog[open]")) return;
    const inText = target === editor.sheet.element || target === document.body;
    const answered = event.key === "Enter" && target.matches("#cards :is(input, select)");
    if (!inText && (event.key === "Escape" || answered)) {
      toText(editor);
      if (!event.ctrlKey && !event.metaKey) return answered && event.preventDefault();
    } else if (target.matches(`${TYPED}, select`)) return;
    if (!inText && ["Enter", " ", "Tab"].includes(event.key) && !event.ctrlKey && !event.metaKey) return;
    for (const name of keyNames(event)) {
      const command = editor.commands.findLast((each) => each.keys.includes(name) && (each.when?.() ?? !each.when));
      if (!command) continue;
      toText(editor);
      // A key held down a moment too long must not label the following sentences as well.
      const repeatable = /arrow|tab|ctrl\+(shift\+)?[zy]/.test(name);
      if ((event.repeat && !repeatable) || command.run() !== false) event.preventDefault();
      return;
    }
  });
  document.addEventListener("copy", (event) => {
    const { selection } = editor.cursor;
    if (document.activeElement !== editor.sheet.element || !selection.length || String(getSelection())) return;
    event.clipboardData?.setData("text/plain", editor.words(selection));
    event.preventDefault();
  });
}
