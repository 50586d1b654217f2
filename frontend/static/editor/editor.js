// The editor's state, and the interface through which its own commands and plug-ins work on it.

import { byId, el } from "./dom.js";
import { Cursor } from "./model/cursor.js";
import { describe, labelTitle, reading } from "./model/reading.js";
import { inTextOrder, ReviewText } from "./model/text.js";
import { same, spansById, Work } from "./model/work.js";
import { Opened } from "./opened.js";
import { Store } from "./saving/store.js";
import { commandButton } from "./view/buttons.js";
import { drawVersion } from "./view/drawing.js";
import { Page } from "./view/page.js";
import { Sheet } from "./view/sheet.js";

/** @import {AnnotationSet, Answers, Change, Command, Highlight, Link, Problem} from "./types.js" */
/** @import {Range, Role, Span, Spans, Start} from "./types.js" */
/** @import {Levels} from "../levels/levels.js" */
/** @typedef {"open" | "change" | "cursor" | "saved" | "draw"} EditorEvent */
/**
 * @typedef {object} Task Something that the next choice of a span or of words completes.
 * @property {"link" | "words"} kind
 * @property {string} span The span that is being linked or reshaped.
 * @property {Role} [role]
 * @property {(Link & {other: Span})[]} options The links on offer, the likeliest first.
 * @property {{span: string, scroll: number}} home Where the annotator was.
 */

const MOST_WORDS_AHEAD = 2000; // drawing more would hold up the keys noticeably

export class Editor extends Opened {
  /** @type {Command[]} */
  commands = [];
  /** @type {Task | undefined} */
  task;
  /** What the last attempt to finish found incomplete. @type {Problem[] | undefined} */
  problems;
  /** Some typed text has not become an edit yet. */
  typing = false;
  /** The set is being finished or left, and takes no edits. */
  leaving = false;
  /** @type {Highlight[]} */
  highlights = [];
  /** @type {{spans: Spans, current?: string, onPick?: (id: string) => void}} */
  ghosts = { spans: new Map() };
  panel = byId("panel");
  /** Loaded only for a scheme that needs it. @type {Levels | undefined} */
  levels;
  /** @type {[EditorEvent, () => unknown][]} */
  #listeners = [];
  /** @type {Set<EditorEvent>} */
  #due = new Set();
  #reveal = false;
  #justSaid = false;
  /** The commands that plug-ins have added. @type {Command[]} */
  #added = [];
  /** @type {Page | undefined} */
  #ahead;
  /** @type {Promise<unknown>} */
  #asking = Promise.resolve();

  /** @param {Start} start */
  constructor(start) {
    const store = new Store(
      start,
      (event) => (event === "reopened" ? this.#reopen() : this.update(event === "status" ? "draw" : event)),
      (message) => this.say(message),
    );
    super(store, new ReviewText({ text: "", tokens: [], sentences: [] }));
    this.start = start;
    this.store = store;
    this.cursor = new Cursor(this.text);
    this.sheet = new Sheet(this);
  }

  /** The current sentence's position; -1 outside every sentence. */
  get sentence() {
    return this.text.rows[this.cursor.row].position;
  }

  /** Where the words begin that are pointed at, or else under the cursor. */
  get offset() {
    return this.cursor.aim(this.work.spans).at[0]?.[0] ?? this.set.sentences[this.sentence]?.start ?? 0;
  }

  get span() {
    return this.work.spans.get(this.cursor.span ?? "");
  }

  get editable() {
    return this.set.editable && !this.leaving;
  }

  /** @param {Range[]} at */
  words(at) {
    return this.text.words(at);
  }

  /** @param {Answers} attrs */
  labelTitle(attrs) {
    return labelTitle(this.scheme, attrs ?? {});
  }

  /** @param {Span} span */
  describe(span) {
    return describe(this.scheme, span);
  }

  /** What the opinions among some spans say. Their links may lead into the open set. @param {Iterable<Span>} spans */
  evaluations(spans) {
    const own = spansById([...spans]);
    const all = new Map([...this.work.spans, ...own]);
    return [...own.values()].sort(inTextOrder).flatMap((span) => reading(this.scheme, this.text, all, span) ?? []);
  }

  /** @param {EditorEvent} event @param {() => unknown} listener */
  on(event, listener) {
    this.#listeners.push([event, listener]);
  }

  /** Redraws once, before the next paint, and then tells the listeners. @param {EditorEvent} event */
  update(event = "cursor", reveal = false) {
    if (!this.#due.size) queueMicrotask(() => this.#draw());
    this.#due.add(event);
    this.#reveal ||= reveal;
  }

  /** @param {AnnotationSet} set */
  open(set) {
    this.store.open(set);
    const drawn = this.#ahead?.shows(set) ? this.#ahead : undefined;
    this.#ahead = undefined;
    this.#show(drawn ?? this.#page(this.store));
  }

  /** Draws a set out of sight. That is used if `open` then gets the very same. @param {AnnotationSet} set */
  drawAhead(set) {
    if (set.tokens.length > MOST_WORDS_AHEAD) return;
    const page = this.#page({ set, work: new Work(set), scheme: this.store.schemeOf(set) });
    this.#ahead = page;
    // It is taken out again before anything is painted.
    this.sheet.element.append(page.element);
    page.drawing.fit();
    page.draw(page.opened);
    page.fold(this.sheet.element.clientHeight);
    page.element.remove();
  }

  /** Has the browser lay out what was drawn ahead, as it can while the server is asked. @param {boolean} staged */
  stageAhead(staged) {
    const page = this.#ahead;
    if (!staged) page?.element.remove();
    else if (page && this.sheet.stage(page)) page.draw(page.opened);
  }

  /** Makes one undoable edit, with no guessing of links. @param {Change[]} changes */
  apply(changes) {
    if (!this.editable) return [];
    const locked = changes.filter((change) => this.#isLocked(change));
    if (locked.length && (locked[0] === changes[0] || !changes.some((change) => !this.work.current(change)))) {
      // After whatever the command says of its success.
      queueMicrotask(() => this.say("This span is from your first pass, which is finished."));
      return [];
    }
    // A new antecedent among first-pass spans is marked without the links that were guessed for it.
    const made = this.store.apply(changes.filter((change) => !locked.includes(change)));
    if (made.length) this.#succeeded();
    return made;
  }

  /** Takes in an undoable edit that the server has stored already. @param {{batch: string, changes: Change[]}} edit */
  adopt({ batch, changes }) {
    if (changes.length) this.store.adopt({ batch, action: "edit", changes });
  }

  /**
   * Calls the server once all earlier edits and calls are through. Any `changes` in its reply become an edit.
   * @param {string} url @param {unknown} [body] @returns {Promise<any>} The reply; undefined if it failed.
   */
  ask(url, body) {
    const { outbox, server } = this.store;
    this.#asking = this.#asking.then(async () => {
      const { id } = this.set;
      const reply = (await outbox.flush()) ? await server.call(url, body) : outbox.stalled;
      if (!reply?.data) this.say(reply?.reason ?? "");
      else if (body !== undefined) this.#succeeded();
      if (reply?.data?.changes && id === this.set.id) this.apply(reply.data.changes);
      return reply?.data;
    });
    return this.#asking;
  }

  reload() {
    return this.store.reload();
  }

  /**
   * A later command wins a key while it applies, and replaces an earlier one with its id.
   * @param {Command[]} commands
   */
  addCommands(commands) {
    this.#added = withCommands(this.#added, commands);
    this.commands = withCommands(this.commands, commands);
    this.update("draw");
  }

  /** Replaces the editor's own commands, which follow the scheme. @param {Command[]} commands */
  setOwnCommands(commands) {
    this.commands = withCommands(commands, this.#added);
  }

  /** @param {string} id */
  command(id) {
    return this.commands.find((each) => each.id === id);
  }

  /** A button that runs a command and shows its key. @param {string} id @param {string | Node} [title] */
  button(id, title) {
    return commandButton(this, id, title);
  }

  /** @param {{sentence?: number, span?: string, offset?: number}} place */
  goTo({ sentence, span, offset }) {
    const [found, { spans }] = [this.work.spans.get(span ?? ""), this.work];
    const row = this.text.rows.findIndex(({ position }) => position === sentence);
    if (found) this.cursor.toSpan(found, true);
    else if (offset !== undefined) this.cursor.toWord(this.text.tokenAt(offset), spans);
    else if (row >= 0) this.cursor.toRow(row);
    this.update("cursor", true);
  }

  /** @param {Highlight[]} highlights */
  highlight(highlights) {
    this.highlights = highlights;
    this.update("draw");
  }

  /**
   * Shows spans that are not part of the work.
   * @param {Span[]} spans @param {Omit<Editor["ghosts"], "spans">} options
   */
  setGhosts(spans, options = {}) {
    this.sheet.stale ||= spans.length > 0 || this.ghosts.spans.size > 0;
    this.ghosts = { ...options, spans: spansById(spans) };
    this.update("draw");
  }

  /** @param {number} position @param {"beside" | "below"} where */
  slot(position, where) {
    return this.sheet.rows[this.text.rows.findIndex((row) => row.position === position)][where];
  }

  /** @param {Element} element @param {Parameters<typeof drawVersion>[3]} version */
  version(element, version) {
    drawVersion(element, this.scheme, this.text, version);
  }

  /** A message that passes. @param {(string | Node)[]} parts */
  say(...parts) {
    const message = el("span", { onanimationend: (event) => event.target.remove() }, parts);
    byId("message").replaceChildren(message);
    this.#justSaid = true;
    setTimeout(() => {
      this.#justSaid = false;
    });
  }

  /** Adds to the message that is up. @param {string} words */
  sayAlso(words) {
    this.say(...(byId("message").firstChild?.childNodes ?? []), " ", words);
  }

  /** Linking to a locked span by hand may pin it. @param {Change} change */
  #isLocked(change) {
    if (change.item !== "span" || !this.set.locked.includes(change.id)) return false;
    return !change.after || !same({ ...this.work.current(change), pinned: false }, { ...change.after, pinned: false });
  }

  /** Takes down what went wrong before, now that something has worked. A message with a way to act on it stays. */
  #succeeded() {
    if (!this.#justSaid && !byId("message").querySelector("a, button")) byId("message").replaceChildren();
    for (const notice of byId("notices").querySelectorAll(":scope > .error")) notice.remove();
  }

  /** @param {Page} page */
  #show(page) {
    this.text = page.text;
    this.cursor = new Cursor(this.text);
    Object.assign(this, { task: undefined, problems: undefined, highlights: [], ghosts: { spans: new Map() } });
    this.sheet.show(page);
    this.update("open");
  }

  /** Builds the open set anew. If only the scheme has changed, the annotator stays where they were. */
  #reopen() {
    const { cursor, sheet } = this;
    const [{ set, scheme }, scroll] = [sheet.page, sheet.element.scrollTop];
    this.#show(this.#page(this.store));
    if (scheme !== this.scheme) this.sayAlso("A lead has changed the scheme.");
    if (set.step !== this.set.step || !same(set.sentences, this.set.sentences)) return;
    this.cursor = Object.assign(cursor, { text: this.text });
    sheet.draw();
    sheet.element.scrollTop = scroll;
  }

  /** @param {ConstructorParameters<typeof Opened>[0]} source */
  #page(source) {
    return new Page(new Opened(source, new ReviewText(source.set)), (span) => this.goTo({ span }));
  }

  #draw() {
    const [events, reveal] = [this.#due, this.#reveal];
    [this.#due, this.#reveal] = [new Set(), false];
    if (this.task && !this.work.spans.has(this.task.span)) this.task = undefined;
    this.sheet.stale ||= events.has("change");
    this.sheet.draw();
    if (reveal) this.sheet.reveal();
    for (const [event, listener] of this.#listeners) if (event === "draw" || events.has(event)) listener();
  }
}

/** @param {Command[]} earlier @param {Command[]} later */
function withCommands(earlier, later) {
  return [...earlier.filter(({ id }) => later.every((each) => each.id !== id)), ...later];
}
