// Which links a span may have, and how they follow it through a change of type.

import { holds, valuesOf } from "./scheme.js";
import { isImplicit } from "./text.js";
import { linksOf, linksTo } from "./work.js";

/** @import {Answers, Link, Role, Span, Spans} from "../types.js" */
/** @import {Scheme} from "./scheme.js" */
/** @import {ReviewText} from "./text.js" */

/** @param {Span} span @param {Role} role @param {string} id @returns {Span} */
export function withLink(span, role, id) {
  const others = role.single ? [] : (span.links[role.name] ?? []).filter((each) => each !== id);
  return { ...span, links: { ...span.links, [role.name]: [...others, id] } };
}

/** @param {Span} span @param {string} role @param {string} id @returns {Span} */
export function withoutLink(span, role, id) {
  return { ...span, links: { ...span.links, [role]: (span.links[role] ?? []).filter((each) => each !== id) } };
}

/** The span with the answers under which it has this link. @param {Span} span @param {Role} role @returns {Span} */
export function showing(span, role) {
  if (holds(role.when, span.attrs)) return span;
  const needed = Object.entries(role.when).map(([name, values]) => [name, values[0]]);
  return { ...span, attrs: { ...span.attrs, ...Object.fromEntries(needed) } };
}

/** @param {Scheme} scheme @param {Span} span */
export function referents(scheme, span) {
  return linksOf(span).flatMap(({ role, target }) => (scheme.role(span, role)?.reference ? [target] : []));
}

/** @param {Scheme} scheme @param {Spans} spans @param {Span} span */
export function isAntecedent(scheme, spans, span) {
  return [...spans.values()].some((each) => referents(scheme, each).includes(span.id));
}

/** @param {Scheme} scheme @param {Spans} spans @param {Span} source @param {Role} role @param {Span} target */
function mayLink(scheme, spans, source, role, target) {
  if (source.id === target.id || !role.to.includes(target.type)) return false;
  const behind = new Set(role.reference ? [target] : []);
  for (const span of behind) {
    for (const id of referents(scheme, span)) {
      const next = spans.get(id);
      if (next) behind.add(next);
    }
  }
  return ![...behind].some((span) => span.id === source.id);
}

/**
 * The spans that change when one takes another type or other values. Each link moves to a role that fits the new type.
 * @param {Scheme} scheme @param {Spans} spans @param {Span} span @param {string} type @param {Answers} attrs
 * @returns {{changed: Span[], lost: number}} The retyped span first, and how many links have no such role.
 */
export function retype(scheme, spans, span, type, attrs) {
  if (type === span.type) {
    // A value that would hide one of its links gives way, so that a reference keeps its antecedent.
    const used = scheme.roles(span).filter((role) => span.links[role.name]?.length);
    return { changed: [used.reduce(showing, { ...span, attrs: { ...span.attrs, ...attrs } })], lost: 0 };
  }
  const shared = scheme
    .type(type)
    .attributes.filter(
      ({ name, values, many }) =>
        name in span.attrs &&
        !many === !Array.isArray(span.attrs[name]) &&
        (!values.length || valuesOf(span.attrs[name]).every((value) => values.includes(value))),
    )
    .map(({ name }) => [name, span.attrs[name]]);
  /** @type {Spans} */
  const changed = new Map([
    [span.id, { ...span, type, attrs: { ...Object.fromEntries(shared), ...attrs }, links: {} }],
  ]);
  const now = (/** @type {string} */ id) => /** @type {Span} */ (changed.get(id) ?? spans.get(id));
  const links = [...linksOf(span), ...linksTo(spans, span.id)];
  let lost = 0;
  for (const link of links) {
    const reference = scheme.role(/** @type {Span} */ (spans.get(link.source)), link.role)?.reference;
    const source = withoutLink(now(link.source), link.role, link.target);
    const fitting = scheme
      .type(source.type)
      .links.filter((role) => !role.reference === !reference && mayLink(scheme, spans, source, role, now(link.target)))
      .filter((role) => !(role.single && source.links[role.name]?.length));
    const role = fitting.find((each) => each.name === link.role) ?? fitting[0];
    if (!role) lost++;
    changed.set(source.id, role ? withLink(showing(source, role), role, link.target) : source);
  }
  if (lost === links.length) changed.set(span.id, { ...now(span.id), pinned: false });
  return { changed: [...changed.values()], lost };
}

/**
 * The links that could be made at a span, the likeliest first.
 * @param {Scheme} scheme @param {Spans} spans @param {Span} span
 * @param {Role} [only] One of the span's own roles. Without it: all that are not references, in both directions.
 * @param {ReviewText} [text] To offer first what lies in the span's own sentence, where either end is implicit.
 * @returns {(Link & {other: Span})[]}
 */
export function candidates(scheme, spans, span, only, text) {
  const plain = (/** @type {Span} */ each) => scheme.roles(each).filter((role) => !role.reference);
  const possible = (/** @type {Span} */ source, /** @type {Role[]} */ roles, /** @type {Span} */ target) =>
    roles
      .filter((role) => mayLink(scheme, spans, source, role, target))
      .map((role) => ({ source: source.id, role: role.name, target: target.id }));
  const found = [...spans.values()].flatMap((other) =>
    [...possible(span, only ? [only] : plain(span), other), ...(only ? [] : possible(other, plain(other), span))].map(
      (link) => ({ ...link, other }),
    ),
  );
  const used = new Set([...spans.values()].flatMap((each) => referents(scheme, each)));
  const start = span.at[0][0];
  /** @param {Span} other */
  const rank = (other) => {
    if (!only?.reference) return 0;
    // What was referred to before is referred to again, and a reference is seldom an antecedent itself.
    const standing = referents(scheme, other).length ? 2 : used.has(other.id) ? 0 : 1;
    return standing + (other.at[0][0] > start ? 1.5 : 0);
  };
  /** @param {Span} other */
  const distance = ({ at }) => {
    const together = (isImplicit(at) || isImplicit(span.at)) && text && text.rowAt(at) === text.rowAt(span.at);
    return together ? 0 : Math.abs(at[0][0] - start);
  };
  return found.sort((a, b) => rank(a.other) - rank(b.other) || distance(a.other) - distance(b.other));
}
