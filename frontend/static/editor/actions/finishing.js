// Finishing a review and going on to the next. That is drawn ahead, but shown only as the server has it by then.

import { byId, el } from "../dom.js";
import { canWait, release } from "../input/keys.js";

/** @import {AnnotationSet} from "../types.js" */
/** @import * as Payload from "../payloads.js" */
/** @import {Editor} from "../editor.js" */

const SETTLE_MS = 100; // the review that has just opened is painted first
const SLOW_MS = 300; // a longer wait is announced

export class Finishing {
  /** Whether there is another review to go on to. */
  ahead = false;
  /** How many reviews the annotator can work on, once known. @type {number | undefined} */
  left;
  /** Keys that were pressed before this review came on screen are being used. */
  unread = false;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.urls = editor.start.urls;
    editor.on("open", () => setTimeout(() => this.#lookAhead(), SETTLE_MS));
    editor.on("saved", () => this.#recheck());
    addEventListener("popstate", (event) => {
      const id = event.state?.set;
      if (!id || id === editor.set.id) return;
      this.#leave("Opening…", async () =>
        this.#open(await editor.ask(`${this.urls.sets}${id}/?${editor.store.known}`)),
      );
    });
    history.replaceState({ set: editor.set.id }, "");
  }

  finish() {
    const { editor } = this;
    const { store, set } = editor;
    return this.#leave("Finishing…", async () => {
      await store.settle();
      if (store.outbox.refused.some((batch) => batch.set === set.id)) {
        return editor.say("First decide about the edits that were not saved.");
      }
      /** @type {Payload.Finish} */
      const asked = { step: set.step, with_next: true, scheme_version: store.set.scheme_version };
      /** @type {(Payload.Finished & {next_set?: AnnotationSet}) | undefined} */
      const reply = await editor.ask(store.url("finish/"), asked);
      if (!reply || reply.problems.length) return this.#stay(reply?.problems);
      const review = editor.asWhole && editor.levels?.review;
      if (!reply.next_set && !review) return location.assign(this.urls.pages);
      const back = el("a", { href: `${this.urls.pages}${set.id}/` }, set.key);
      if (reply.next === set.id) editor.say("The labels are finished. Now mark the expressions.");
      else if (review) review.finished();
      else editor.say("Finished ", back, ".");
      // After the last review that one key finishes, there must still be a way back.
      if (!reply.next_set) this.#count({ set: null, left: 0 });
      this.unread = true;
      return this.#open(reply.next_set) || editor.reload();
    });
  }

  /** Returns to a review and reopens it. @param {number} id */
  revisit(id) {
    const { editor } = this;
    const url = `${this.urls.sets}${id}/`;
    const fetched = () => editor.ask(`${url}?${editor.store.known}`);
    return this.#leave("Going back…", async () => {
      const set = await fetched();
      const reopened = set && !set.editable && (await editor.ask(`${url}reopen/`, {}));
      return this.#open(reopened ? await fetched() : set);
    });
  }

  async reopen() {
    if (await this.editor.ask(this.editor.store.url("reopen/"), {})) await this.editor.reload();
  }

  /** Goes on without finishing. */
  skip() {
    return this.#leave("Opening the next review…", async () => {
      const reply = await this.editor.ask(`${this.#next}&with_left=false`); // looking ahead counts them
      if (!reply) return;
      if (reply.set && reply.set.id !== this.editor.set.id) return this.#open(reply.set);
      this.#lookAhead();
      this.editor.say("You have no other review to work on.");
    });
  }

  get #next() {
    return `${this.urls.sets}next/?after=${this.editor.set.id}&${this.editor.store.known}`;
  }

  /**
   * Keys that are pressed meanwhile are meant for the review that follows, and wait for it.
   * @param {string} doing @param {() => Promise<unknown>} go Resolves to true if it has opened a set.
   */
  async #leave(doing, go) {
    const { editor } = this;
    if (editor.leaving) return;
    /** @type {KeyboardEvent[]} */
    const keys = [];
    const hold = (/** @type {KeyboardEvent} */ event) => {
      if (!canWait(editor, event)) return;
      event.preventDefault();
      keys.push(event);
    };
    const message = el("span", {}, doing);
    const stage = setTimeout(() => editor.stageAhead(true)); // once the request is out
    const earlier = byId("message").firstChild;
    const slow = setTimeout(() => {
      editor.stageAhead(false);
      // What has been said meanwhile, such as why nothing was finished, matters more.
      if ([earlier, null].includes(byId("message").firstChild)) editor.say(message);
    }, SLOW_MS);
    editor.leaving = true;
    addEventListener("keydown", hold, { capture: true });
    const opened = await go().finally(() => {
      removeEventListener("keydown", hold, { capture: true });
      for (const timer of [stage, slow]) clearTimeout(timer);
      editor.stageAhead(false);
      message.parentElement?.remove();
      editor.leaving = false;
      editor.update("draw");
    });
    // The address follows the page, also when Back has changed it and the review could not be fetched.
    const { id } = editor.set;
    if (location.pathname !== `${this.urls.pages}${id}/`)
      history.pushState({ set: id }, "", `${this.urls.pages}${id}/`);
    await release(editor, keys, opened === true);
    this.unread = false;
  }

  /** Shows why the review is not finished. Its step or the scheme may have changed. @param {Editor["problems"]} problems */
  async #stay(problems) {
    const { editor } = this;
    if (!editor.store.outbox.stalled) await editor.reload();
    if (!problems) return;
    [editor.problems, editor.task] = [problems, undefined];
    editor.goTo(problems[0]);
  }

  /** @param {AnnotationSet | undefined} set */
  #open(set) {
    if (!set) return false;
    // Before it is drawn, since the cursor starts where the address says.
    if (history.state?.set !== set.id) history.pushState({ set: set.id }, "", `${this.urls.pages}${set.id}/`);
    this.editor.open(set);
    return true;
  }

  /** @param {Payload.Next} next */
  #count({ set, left }) {
    [this.ahead, this.left] = [!!set && set.id !== this.editor.set.id, left];
    this.editor.update("draw");
  }

  async #lookAhead() {
    const { editor } = this;
    const { set, store } = editor;
    if (set.editable && !store.history.whole) store.reload();
    if (!set.own) return;
    const { data } = await store.server.call(this.#next);
    if (!data || set.id !== editor.set.id) return;
    this.#count(data);
    if (this.ahead && !editor.leaving) editor.drawAhead(data.set);
  }

  /** Ticks off the list of problems as they are put right. */
  async #recheck() {
    const { editor } = this;
    const { id } = editor.set;
    if (!editor.problems || !editor.set.own) return;
    const { data } = await editor.store.server.call(editor.store.url("finish/"));
    if (!data || id !== editor.set.id) return;
    editor.problems = data.problems;
    editor.update("draw");
  }
}
