// The side panel: the choice being made, what is incomplete, the selected span and the current sentence.

import { label } from "../actions/labelling.js";
import { startLinking, unlink } from "../actions/linking.js";
import { answer, change } from "../actions/marking.js";
import { byId, el, fill } from "../dom.js";
import { shortened } from "../model/reading.js";
import { withAnswer } from "../model/scheme.js";
import { linksOf, linksTo } from "../model/work.js";
import { commandButton } from "./buttons.js";
import { guidance } from "./dialogs.js";
import { form, tree } from "./questions.js";

/** @import {Answer, Answers, Link, Origin, Remark, Span} from "../types.js" */
/** @import {Editor, Task} from "../editor.js" */

const MOST_PROBLEMS = 30;
/** Each card's place, and what it was last drawn from. @type {{element: HTMLElement, state: unknown[]}[]} */
const places = [];

/** @param {Editor} editor */
export function drawCards(editor) {
  if (editor.typing) return;
  const { span, task, problems, sentence, cursor, set, text, work } = editor;
  const links = span ? [...linksOf(span), ...linksTo(work.spans, span.id)] : [];
  const current = task || editor.asWhole ? undefined : editor.labelAt(sentence);
  const asked = editor.labelling || !(editor.marking || span);
  // All cards follow these. One that does not show the text stays from one review to the next.
  const common = [task, editor.levels, editor.scheme, set.step, set.editable, !set.topic];
  /** @type {[unknown[], () => HTMLElement | false | undefined][]} */
  const cards = [
    [[text, problems], () => (task ? taskCard(editor, task) : problemsCard(editor))],
    [[text, JSON.stringify(work.review), editor.levels?.review.atEnd], () => !task && editor.levels?.review.card()],
    [[text, span, cursor.link, JSON.stringify(links)], () => !task && span && spanCard(editor, span, links)],
    [[text, sentence], () => current && sentenceHeading(editor)],
    [[JSON.stringify(current?.attrs), asked], () => current && asked && sentenceQuestions(editor, current.attrs)],
    [[JSON.stringify(current?.remark)], () => current && sentenceFlags(editor, current.remark)],
    [[!span, editor.marking || work.spans.size > 0], () => !task && !span && hintCard(editor)],
  ];
  cards.forEach(([parts, make], index) => {
    places[index] ??= { element: byId("cards").appendChild(el("div")), state: [] };
    const [{ element, state }, now] = [places[index], [...common, ...parts]];
    if (now.every((part, at) => part === state[at])) return;
    places[index].state = now;
    const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-name");
    fill(element, make());
    if (!focused) return;
    const again = /** @type {HTMLElement | null} */ (element.querySelector(`[data-name="${CSS.escape(focused)}"]`));
    (again ?? editor.sheet.element).focus();
  });
}

/** @param {Editor} editor @param {Span | undefined} span */
function mention(editor, span) {
  const { colour } = editor.scheme.type(span?.type ?? "");
  return el("bdi", { class: "mention", colour, ...editor.text.writing }, shortened(editor.words(span?.at ?? []), 60));
}

/** @param {Editor} editor @param {string} id @param {unknown} on */
export function toggle(editor, id, on) {
  const button = editor.button(id);
  button.setAttribute("aria-pressed", String(!!on));
  return button;
}

/**
 * Where an item came from. Annotators' names stay out, since adjudication hides them.
 * @param {Origin | undefined} origin
 */
export function provenance(origin) {
  const sure = origin?.confidence && `confidence ${origin.confidence}`;
  const parts = origin && [origin.source, sure, origin.by && `by ${origin.by}`, origin.reason && `“${origin.reason}”`];
  return parts && el("p", { class: "help" }, `Origin: ${parts.filter(Boolean).join(", ")}`);
}

/** @param {Editor} editor @param {Task} task */
function taskCard(editor, task) {
  const { scheme, text, work } = editor;
  const own = mention(editor, work.spans.get(task.span));
  if (task.kind === "words") {
    const help =
      "Click or drag over the words to add, or over some of its own to drop. By keyboard, select them and press Enter.";
    return el("section", { class: "task" }, el("h2", {}, "Words of ", own), el("p", { class: "help" }, help));
  }
  const options = task.options.slice(0, 9).map(({ other, source, role }, index) => {
    const { position } = text.rows[text.rowAt(other.at)];
    const name = scheme.role(work.spans.get(source) ?? other, role)?.title;
    const kind = task.role || source === other.id ? editor.describe(other) : name;
    const about = el("small", {}, position < 0 ? kind : `${kind}, sentence ${position + 1}`);
    return commandButton(editor, `option-${index}`, el("span", {}, mention(editor, other), about));
  });
  const start = options.length ? "Or click any span. For a new one, point" : "Point";
  const help = `${start} at its words, anywhere in the review, and give them a type. You then come back here.`;
  return el(
    "section",
    { class: "task" },
    el("h2", {}, task.role ? `${task.role.title} of ` : "Link ", own),
    el("div", { class: "options" }, options),
    el("p", { class: "help" }, help),
  );
}

/** @param {Editor} editor */
function problemsCard(editor) {
  const { problems } = editor;
  if (!problems) return;
  const items = problems.slice(0, MOST_PROBLEMS).map((problem, index) => {
    const label = problem.sentence === undefined ? "The review: " : `Sentence ${problem.sentence + 1}: `;
    const place = problem.span ? "" : label;
    const attributes = { type: "button", "data-name": `problem ${index}`, onclick: () => editor.goTo(problem) };
    return el("li", {}, el("button", attributes, place + problem.message));
  });
  return el(
    "section",
    { class: `problems ${problems.length ? "warning" : "success"}` },
    el("h2", {}, problems.length ? `${problems.length} left to do before finishing` : "Ready to finish"),
    items.length > 0 && el("ul", {}, items),
    items.length > 1 && el("p", { class: "help" }, "Each try at finishing goes to the first that is left."),
  );
}

/** @param {Editor} editor */
function sentenceHeading({ sentence, set }) {
  return el("h2", { class: "inset" }, `Sentence ${sentence + 1}`, el("small", {}, ` of ${set.sentences.length}`));
}

/** @param {Editor} editor @param {Answers} attrs */
function sentenceQuestions(editor, attrs) {
  const { scheme, labelling } = editor;
  if (scheme.paths.length) return el("div", { class: "inset" }, tree(editor));
  /** @param {string} name @param {Answer} value */
  const onAnswer = (name, value) =>
    label(editor, withAnswer(editor.labelAt(editor.sentence)?.attrs ?? {}, name, value), false);
  const keys = scheme.shortcuts.flatMap(({ type }, index) =>
    labelling && !type ? [editor.button(`shortcut-${index}`)] : [],
  );
  return el(
    "div",
    { class: "inset" },
    form(scheme.sentence, attrs, !labelling, onAnswer, (each) => editor.levels?.askSentence(each), listKey(editor)),
    el("div", { class: "actions" }, keys),
  );
}

/** @param {Editor} editor @returns {Parameters<typeof form>[5]} */
function listKey(editor) {
  return (_, value) => (value === undefined ? editor.command("values")?.keys[0] : undefined);
}

/** @param {Editor} editor @param {Remark} remark */
function sentenceFlags(editor, remark) {
  const { scheme, set, labelling, marking } = editor;
  const actions = [
    toggle(editor, "sentence-note", remark.note),
    toggle(editor, "sentence-unsure", remark.unsure),
    toggle(editor, "miscut", remark.miscut),
    marking && toggle(editor, "nothing", remark.nothing),
  ];
  return el(
    "section",
    { class: "flags" },
    provenance(remark.origin),
    set.editable && el("div", { class: "actions" }, actions),
    labelling && !marking && el("div", { class: "guidance help" }, scheme.sentence.map(guidance)),
  );
}

/** @param {Editor} editor @param {Span} span @param {Link[]} links */
function spanCard(editor, span, links) {
  const { scheme, work, marking } = editor;
  const type = scheme.type(span.type);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    if (!change(editor, editor.span ?? span, target.value, {})) target.value = span.type;
  };
  const types = [...new Set([...scheme.spans, type])].map(({ name, title }) =>
    el("option", { value: name, selected: name === span.type }, title),
  );
  const rows = links.map((link, index) => {
    const outward = link.source === span.id;
    const [owner, other] = [work.spans.get(link.source) ?? span, work.spans.get(outward ? link.target : link.source)];
    const title = scheme.role(owner, link.role)?.title ?? link.role;
    const [go, drop] = [() => editor.goTo({ span: other?.id }), () => unlink(editor, link)];
    const named = { type: "button", class: "quiet" };
    const removal = { "aria-label": `Remove the link to “${editor.words(other?.at ?? [])}”`, title: "Remove the link" };
    return el(
      "div",
      { class: "question linked" },
      el("span", {}, outward ? title : `${title} of`),
      el("button", { ...named, "data-name": `link ${index}`, onclick: go }, mention(editor, other)),
      marking && el("button", { ...named, ...removal, "data-name": `unlink ${index}`, onclick: drop }, "×"),
    );
  });
  const references = scheme.roles(span).filter((role) => role.reference);
  const actions = [
    scheme.hasLinks && editor.button("link"),
    ...references.map((role, index) =>
      index
        ? el("button", { type: "button", onclick: () => startLinking(editor, role) }, role.title)
        : editor.button("refer", role.title),
    ),
    editor.button("piece", "Words"),
    editor.button("duplicate"),
    toggle(editor, "note", span.note),
    toggle(editor, "unsure", span.unsure),
    editor.button("delete", editor.cursor.link ? "Delete the link" : undefined),
  ];
  return el(
    "section",
    { class: "selected" },
    el("h2", {}, mention(editor, span)),
    el(
      "div",
      { class: "question" },
      el("span", { title: type.guidance }, "Type"),
      el("select", { "aria-label": "Type", "data-name": "type", disabled: !marking, onchange }, types),
    ),
    form(
      type.attributes,
      span.attrs,
      !marking,
      (name, value) => answer(editor, name, value),
      (each) => editor.levels?.askSpan(span.id, each),
      listKey(editor),
    ),
    rows,
    provenance(span.origin),
    marking && el("div", { class: "actions" }, actions),
  );
}

/** @param {Editor} editor */
function hintCard(editor) {
  if (!editor.marking) {
    const help = el("p", { class: "help" }, "Click a span to see its values and where its links lead.");
    return editor.work.spans.size > 0 && el("section", {}, help);
  }
  const steps = [
    "Point at a word, or drag over several, and press a key from the bar below.",
    editor.scheme.spans.some((type) => type.dependent) &&
      "Links make themselves. To move one, drag a span's tag onto another.",
    editor.scheme.spans.some((type) => type.implicit) &&
      "For what the sentence has no words for, point at any of its words and press a key marked “implicit”.",
    "Click a tag to change or resize its span.",
    editor.set.step !== "both" && editor.scheme.evaluative.length > 0 && "Greyed sentences are not open for marking.",
  ];
  return el(
    "section",
    {},
    el("h2", {}, "Marking"),
    steps.map((step) => step && el("p", { class: "help" }, step)),
  );
}
