// Comes with the page, whose text shows before the editor has loaded. Keeps the keys that are pressed until then.

{
  /** @type {KeyboardEvent[]} */
  const keys = [];
  const hold = (/** @type {KeyboardEvent} */ event) => keys.push(event);
  addEventListener("keydown", hold);
  Object.assign(window, {
    takeEarlyKeys() {
      removeEventListener("keydown", hold);
      return keys;
    },
  });
}
