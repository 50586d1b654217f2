// Small behaviours that ordinary pages ask for with data attributes.

import { watchForLeftovers } from "./editor/saving/watch.js";

watchForLeftovers(document.getElementById("content") ?? document.body);

// data-confirm="Question?" on a form or its button asks before submitting.
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A form or a menu entry that the server is slow to answer shows a bar until the next page comes.
// Other links may be downloads, after which no page comes.
const wait = (/** @type {Event} */ event) =>
  event.defaultPrevented || document.getElementById("waiting")?.removeAttribute("hidden");
addEventListener("submit", wait);
addEventListener("click", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!elsewhere && /** @type {Element} */ (event.target).closest(".menu a")) wait(event);
});
// The wait also ends on coming back, on a move within the page, and when loading is stopped.
const stopWaiting = () => document.getElementById("waiting")?.setAttribute("hidden", "");
for (const name of ["pageshow", "popstate"]) addEventListener(name, stopWaiting);
/** @type {{navigation?: EventTarget}} */ (window).navigation?.addEventListener("navigateerror", stopWaiting);

// data-submit on a form, or on one of its controls, submits as soon as a choice changes.
document.addEventListener("change", (event) => {
  const control = /** @type {HTMLInputElement} */ (event.target);
  if (control.closest("[data-submit]")) control.form?.requestSubmit();
});

// data-copy="text" on a button copies that text. Over plain HTTP, as in a classroom, browsers do not allow that.
if (!navigator.clipboard) for (const button of document.querySelectorAll("button[data-copy]")) button.remove();
document.addEventListener("click", async (event) => {
  const button = /** @type {HTMLElement} */ (event.target).closest("button[data-copy]");
  if (!(button instanceof HTMLElement)) return;
  await navigator.clipboard.writeText(button.dataset.copy ?? "");
  button.textContent = "Copied";
});
