// The bars around the text: the heading and tools, the prompt, and the palette of types.

import { byId, el, keep } from "../dom.js";
import { shortened } from "../model/reading.js";
import { unanswered } from "../model/scheme.js";

/** @import {Editor} from "../editor.js" */
/** @import {Finishing} from "../actions/finishing.js" */

/** @type {Record<string, string>} */
const STEPS = {
  sentence: "Label the sentences",
  expression: "Mark the expressions",
  both: "Label and mark",
  second_pass: "Second pass",
  waiting: "Waiting for the others",
  done: "Finished",
  withdrawn: "No longer assigned",
};

/** @param {Editor} editor @param {Finishing} finishing */
export function drawBars(editor, finishing) {
  const { scheme, set, work } = editor;
  const labelled = [...work.labels.values()].filter(({ attrs }) => !unanswered(scheme.sentence, attrs).length).length;
  const name = `Review ${shortened(set.key, 24)}`;
  // A missing topic is worth saying only where sentences are judged against it.
  const title = set.topic || (scheme.sentence.some((each) => each.topicless) ? "No topic given" : name);
  const facts = [
    title !== name && name,
    set.training && "Training",
    set.kind === "gold" ? "Gold" : !set.own && `Work of ${set.by}`,
    stepTitle(editor),
    editor.labelling && `${labelled} of ${work.labels.size} labelled`,
    finishing.left && `${finishing.left} ${finishing.left === 1 ? "review" : "reviews"} to do`,
  ].filter(Boolean);
  keep(byId("heading"), [set.id, title, facts], () => {
    document.title = [set.key, ...document.title.split(" · ").slice(-2)].join(" · ");
    return [
      el("h1", { dir: "auto", title: set.topic }, set.topic && el("small", {}, "Topic "), title),
      el("p", {}, facts.join(" · ")),
    ];
  });

  const applies = (/** @type {string} */ id) => editor.command(id)?.when?.() ?? !editor.command(id)?.when;
  const tools = [
    ...(set.editable ? ["undo", "redo"] : []),
    "guidelines",
    "keys",
    ...["skip", "reopen", "finish"].filter(applies),
  ];
  keep(byId("tools"), [tools, set.editable, editor.command("finish")?.title], () =>
    tools.map((id) => {
      const button = editor.button(id, id === "skip" && !set.editable ? "Next review" : undefined);
      button.classList.add(id === "finish" ? "primary" : "quiet");
      button.title = button.querySelector("kbd")?.textContent ?? "";
      return button;
    }),
  );
  keep(byId("palette"), [editor.marking, editor.rating, set.scheme_version, !editor.levels], () => [
    ...(editor.marking ? palette(editor) : []),
    editor.rating && editor.levels?.review.palette(),
  ]);
  const { task } = editor;
  keep(byId("prompt"), task && [task.kind, task.span, task.role], () => {
    const words = `“${shortened(editor.words(work.spans.get(task?.span ?? "")?.at ?? []))}”`;
    const wanted = task?.role ? `the ${task.role.title.toLowerCase()} of ${words}` : `what to link with ${words}`;
    return (
      task && [
        task.kind === "link" ? `Choose ${wanted}` : `Select words to add to ${words}, or to drop`,
        editor.button("cancel"),
      ]
    );
  });
}

/** @param {Editor} editor */
function stepTitle(editor) {
  const { set, labelling, marking, rating } = editor;
  if (!set.editable && !set.own) return "Read-only";
  if (rating && editor.asWhole) return "Label the review";
  if (set.step === "both" && marking && !labelling && !rating) return STEPS.expression;
  return set.step === "both" && labelling && !marking ? STEPS.sentence : STEPS[set.step];
}

/** @param {Editor} editor */
function palette(editor) {
  const { spans, shortcuts } = editor.scheme;
  return spans.map(({ name, title, colour, guidance }) => {
    const buttons = shortcuts.flatMap((shortcut, index) => {
      if (shortcut.type !== name) return [];
      // The heading names the type, so "Target, reference" becomes "reference".
      const rest = shortcut.title
        .toLowerCase()
        .replace(title.toLowerCase(), "")
        .replace(/^[, ]+| +(?=,|$)/g, "");
      return [editor.button(`shortcut-${index}`, rest || (Object.keys(shortcut.attrs).length ? "plain" : "mark"))];
    });
    const keys = el("div", {}, buttons);
    keys.style.setProperty("--columns", String(Math.ceil(buttons.length / 3)));
    return el(
      "div",
      { class: "type", colour, role: "group", "aria-label": title },
      el("p", { title: guidance }, title),
      keys,
    );
  });
}
