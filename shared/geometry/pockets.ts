import type { Vec2 } from '../math/vec3.js';
import type { Outline, Ring } from './polygon.js';

/** Gaps thinner than this are rounding, not geometry. */
const THINNEST_M = 1e-11;

/** An edge that is not vertical, from left to right. */
interface Span {
  from: Vec2;
  to: Vec2;
}

/** A convex piece that grows to the right, one slab at a time. */
interface Piece {
  lower: Vec2[];
  upper: Vec2[];
  below: Span;
  above: Span;
}

/** The convex hull, counter-clockwise and without collinear points (Andrew's monotone chain). */
export function hullOf(points: readonly Vec2[]): Ring {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (ordered: Vec2[]): Vec2[] => {
    const chain: Vec2[] = [];
    for (const point of ordered) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.toReversed())];
}

/**
 * What lies inside `hull` and outside `outline`, as convex counter-clockwise pieces. A sweep cuts it into trapezoids and
 * joins them for as long as they stay convex, which works for any rings: nested, touching or crossing.
 */
export function convexPockets(outline: Outline, hull: Ring): Ring[] {
  const edges = spansOf(outline);
  const lids = spansOf([hull]);
  const finished: Piece[] = [];
  let growing: Piece[] = [];
  for (const [left, right, inSlab] of slabsOf(edges)) {
    const middle = (left + right) / 2;
    const [bottom, top] = sortedAt(
      lids.filter(({ from, to }) => from[0] <= middle && middle < to[0]),
      middle,
    );
    const bounds = top ? [bottom, ...inSlab, top] : [];
    const continued: Piece[] = [];
    for (let i = 0; i + 1 < bounds.length; i += 2) {
      const [below, above] = [bounds[i], bounds[i + 1]];
      if (gapAt(below, above, middle) < THINNEST_M) continue;
      const at = growing.findIndex((piece) => canContinue(piece, below, above, left));
      const piece =
        at >= 0
          ? growing.splice(at, 1)[0]
          : { lower: [pointAt(below, left)], upper: [pointAt(above, left)], below, above };
      if (piece.below === below && piece.lower.length > 1) piece.lower.pop();
      if (piece.above === above && piece.upper.length > 1) piece.upper.pop();
      piece.lower.push(pointAt(below, right));
      piece.upper.push(pointAt(above, right));
      continued.push(Object.assign(piece, { below, above }));
    }
    finished.push(...growing);
    growing = continued;
  }
  return [...finished, ...growing].map(({ lower, upper }) => hullOf([...lower, ...upper]));
}

function canContinue(piece: Piece, below: Span, above: Span, x: number): boolean {
  const meets = (chain: Vec2[], span: Span): boolean => {
    const [endX, endY] = chain[chain.length - 1];
    return endX === x && Math.abs(endY - heightAt(span, x)) < THINNEST_M;
  };
  return (
    meets(piece.lower, below) &&
    meets(piece.upper, above) &&
    slopeOf(below) >= slopeOf(piece.below) &&
    slopeOf(above) <= slopeOf(piece.above)
  );
}

/** Vertical strips in which no edge ends or crosses another, each with its edges from the bottom up. */
function* slabsOf(edges: Span[]): Generator<[left: number, right: number, edges: Span[]]> {
  const xs = [...new Set(edges.flatMap(({ from, to }) => [from[0], to[0]]))].sort((a, b) => a - b);
  const waiting = edges.toSorted((a, b) => b.from[0] - a.from[0]);
  let active: Span[] = [];
  for (let i = 0; i + 1 < xs.length; i++) {
    active = active.filter(({ to }) => to[0] > xs[i]);
    while (waiting.at(-1)?.from[0] === xs[i]) active.push(waiting.pop() as Span);
    const strips = [[xs[i], xs[i + 1]]];
    for (let strip = strips.pop(); strip; strip = strips.pop()) {
      const [left, right] = strip;
      if (right - left < THINNEST_M) continue;
      const ordered = sortedAt(active, (left + right) / 2);
      const crossing = crossingIn(ordered, left, right);
      if (crossing === null) yield [left, right, ordered];
      else strips.push([crossing, right], [left, crossing]);
    }
  }
}

function crossingIn(ordered: Span[], left: number, right: number): number | null {
  for (let i = 1; i < ordered.length; i++) {
    const gapLeft = gapAt(ordered[i - 1], ordered[i], left);
    const gapRight = gapAt(ordered[i - 1], ordered[i], right);
    if (Math.min(gapLeft, gapRight) > -THINNEST_M) continue;
    const x = left + ((right - left) * gapLeft) / (gapLeft - gapRight);
    if (x > left && x < right) return x;
  }
  return null;
}

/** Measured across the edges, because two steep edges that coincide differ in height by magnified rounding. */
function gapAt(below: Span, above: Span, x: number): number {
  const steepness = Math.max(1, Math.min(Math.abs(slopeOf(below)), Math.abs(slopeOf(above))));
  return (heightAt(above, x) - heightAt(below, x)) / steepness;
}

function spansOf(outline: Outline): Span[] {
  return outline.flatMap((ring) =>
    ring.flatMap((a, i): Span[] => {
      const b = ring[(i + 1) % ring.length];
      if (a[0] === b[0]) return [];
      return [a[0] < b[0] ? { from: a, to: b } : { from: b, to: a }];
    }),
  );
}

const slopeOf = ({ from, to }: Span): number => (to[1] - from[1]) / (to[0] - from[0]);
const heightAt = (span: Span, x: number): number => span.from[1] + (x - span.from[0]) * slopeOf(span);
const pointAt = (span: Span, x: number): Vec2 => [x, heightAt(span, x)];
const sortedAt = (spans: Span[], x: number): Span[] => spans.toSorted((a, b) => heightAt(a, x) - heightAt(b, x));
const turn = (a: Vec2, b: Vec2, c: Vec2): number => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
