// Where underlines, tags and arcs go in one sentence. Pure geometry, in pixels: it touches no element.

export const LINE = 26; // of text; editor.css agrees
export const LANE = 19;
export const LEVEL = 7;
const STUB = 11;
const GAP = 2; // between neighbours in a lane
const CLEARANCE = 6; // between a line's arcs and the tags of the line above

/**
 * @typedef {{left: number, right: number}} Interval
 * @typedef {Interval & {line: number}} Stroke Neighbouring words of a span, on one line.
 * @typedef {{id: string, strokes: Stroke[], tagWidth: number}} Mark
 * @typedef {Interval & {id: string, line: number, strokes: Stroke[], tag?: number, lane: number}} Underline
 * @typedef {{x: number, stroke?: Stroke}} End On a word, or else free: at the edge of the line or the tip of a stub.
 * @typedef {Interval & {index: number, line: number, from: End, to: End, stub: boolean, level: number}} Arc
 * @typedef {{top: number, text: number, bottom: number}} Line Its arcs lie above `text`, and its lanes below the words.
 */

/** Gives each interval the lowest level where it touches no other, the shortest first. @param {Interval[]} intervals */
export function stack(intervals) {
  /** @type {Interval[][]} */
  const levels = [];
  const placed = new Map();
  for (const each of intervals.toSorted((a, b) => a.right - a.left - (b.right - b.left))) {
    const clear = (/** @type {Interval} */ other) =>
      Math.max(each.left - other.right, other.left - each.right) > GAP / 2;
    let level = levels.findIndex((others) => others.every(clear));
    if (level < 0) level = levels.push([]) - 1;
    levels[level].push(each);
    placed.set(each, level);
  }
  return intervals.map((each) => /** @type {number} */ (placed.get(each)));
}

/**
 * @param {object} sentence
 * @param {number} sentence.lineCount
 * @param {number} sentence.width
 * @param {boolean} sentence.rightToLeft
 * @param {boolean} sentence.roomy Keeps room for the usual marks, so that making one does not move the words.
 * @param {Mark[]} sentence.marks
 * @param {{source: string, target: string}[]} sentence.links Those that leave these marks.
 */
export function layOut({ lineCount, width, rightToLeft, roomy, marks, links }) {
  const strokes = new Map(marks.map((mark) => [mark.id, mark.strokes]));
  const underlines = marks.flatMap((mark) => underline(mark, width));
  const arcs = links.flatMap(({ source, target }, index) =>
    connect(index, strokes.get(source) ?? [], strokes.get(target) ?? [], width, rightToLeft),
  );
  spreadEnds(arcs);
  /** @type {Line[]} */
  const lines = [];
  const [underlinesOn, arcsOn] = [byLine(underlines), byLine(arcs)];
  for (let line = 0, top = 0; line < lineCount; line++) {
    const [below, above] = [underlinesOn[line] ?? [], arcsOn[line] ?? []];
    slideTags(below, width);
    const [lanes, levels] = [stack(below), stack(above)];
    for (const [index, each] of below.entries()) each.lane = lanes[index];
    for (const [index, each] of above.entries()) each.level = levels[index];
    const marked = roomy || below.length > 0;
    const text = top + (marked ? CLEARANCE + (Math.max(roomy ? 1 : 0, ...levels) + 1) * LEVEL : 0);
    const bottom = text + LINE + (marked ? (Math.max(0, ...lanes) + 1) * LANE : 0);
    lines.push({ top, text, bottom });
    top = bottom;
  }
  return { lines, underlines, arcs };
}

/** @template {{line: number}} Item @param {Item[]} items */
function byLine(items) {
  /** @type {Item[][]} */
  const lines = [];
  for (const item of items) {
    lines[item.line] ??= [];
    lines[item.line].push(item);
  }
  return lines;
}

/**
 * A mark's part on each line. The first has the tag.
 * @param {Mark} mark @param {number} width @returns {Underline[]}
 */
function underline({ id, strokes, tagWidth }, width) {
  return Object.values(byLine(strokes)).map((own, index) => {
    const [left, right] = [Math.min(...own.map((s) => s.left)), Math.max(...own.map((s) => s.right))];
    const part = { id, line: own[0].line, strokes: own, left, right, lane: 0 };
    if (index > 0) return part;
    const tag = Math.max(tagWidth / 2, Math.min(width - tagWidth / 2, (own[0].left + own[0].right) / 2));
    return { ...part, tag, left: Math.min(left, tag - tagWidth / 2), right: Math.max(right, tag + tagWidth / 2) };
  });
}

/**
 * Moves a tag that is wider than its words aside, where that spares a lane.
 * @param {Underline[]} line @param {number} width
 */
function slideTags(line, width) {
  for (const each of line) {
    const [{ left, right }, size] = [each.strokes[0], each.right - each.left];
    if (each.tag === undefined || each.strokes.length > 1 || size <= right - left) continue;
    const others = line.filter((other) =>
      other.strokes.every((stroke) => stroke.right <= left + 1 || right - 1 <= stroke.left),
    );
    const low = Math.max(0, right - size, ...others.filter((o) => o.strokes[0].left < left).map((o) => o.right + GAP));
    const high = Math.min(
      width - size,
      left,
      ...others.filter((o) => o.strokes[0].left > left).map((o) => o.left - GAP - size),
    );
    if (low > high) continue;
    each.left = Math.max(low, Math.min(high, each.left));
    [each.right, each.tag] = [each.left + size, each.left + size / 2];
  }
}

/**
 * A link as one arc, as two halves around a line break, or as a stub if it is longer than a line.
 * @param {number} index @param {Stroke[]} sources @param {Stroke[]} targets @param {number} width
 * @param {boolean} rightToLeft @returns {Arc[]}
 */
function connect(index, sources, targets, width, rightToLeft) {
  const middle = (/** @type {Stroke} */ stroke) => (stroke.left + stroke.right) / 2;
  const along = (/** @type {Stroke} */ s) => s.line * width + (rightToLeft ? width - middle(s) : middle(s));
  const on = (/** @type {Stroke} */ stroke) => ({ x: middle(stroke), stroke });
  /** @param {number} line @param {End} from @param {End} to */
  const arc = (line, from, to, stub = false) => ({ index, line, from, to, stub, level: 0, left: 0, right: 0 });
  const pairs = sources.flatMap((from) => targets.map((to) => ({ from, to, far: Math.abs(along(from) - along(to)) })));
  pairs.sort((a, b) => a.far - b.far);
  const pair = pairs.find(({ from, to }) => from.line === to.line) ?? pairs[0];
  if (!pair || pair.far >= width) {
    return sources.slice(0, 1).map((from) => arc(from.line, on(from), { x: -Infinity }, true));
  }
  const { from, to } = pair;
  if (from.line === to.line) return [arc(from.line, on(from), on(to))];
  const [out, back] = from.line < to.line !== rightToLeft ? [width + 6, -6] : [-6, width + 6];
  return [arc(from.line, on(from), { x: out }), arc(to.line, { x: back }, on(to))];
}

/** Spreads the arcs that meet on the same words along them, in the order that makes none cross. @param {Arc[]} arcs */
function spreadEnds(arcs) {
  /** @type {Map<string, {end: End, stroke: Stroke, order: number}[]>} */
  const words = new Map();
  for (const { from, to, stub } of arcs) {
    for (const [end, other] of [
      [from, to],
      [to, from],
    ]) {
      if (!end.stroke) continue;
      const key = `${end.stroke.line} ${Math.round(end.x)}`;
      const order = stub ? -1e9 : 1 / (other.x - end.x || 1e-3);
      words.set(key, [...(words.get(key) ?? []), { end, stroke: end.stroke, order }]);
    }
  }
  for (const ends of words.values()) {
    const room = Math.min(...ends.map(({ stroke }) => stroke.right - stroke.left));
    const step = Math.min(9, room / ends.length);
    ends.sort((a, b) => a.order - b.order);
    for (const [place, { end }] of ends.entries()) end.x += (place - (ends.length - 1) / 2) * step;
  }
  for (const arc of arcs) {
    if (arc.stub) arc.to.x = arc.from.x - STUB;
    arc.left = Math.min(arc.from.x, arc.to.x) - (arc.stub ? 3 : 0);
    arc.right = Math.max(arc.from.x, arc.to.x);
  }
}
