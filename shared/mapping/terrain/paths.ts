import { Vector3 } from 'three';
import { MinHeap } from '../../math/min-heap.js';
import { Girth } from './girth.js';
import { CELL_M, Contact, cellOf, type Terrain, type WalkLimits } from './terrain.js';
import { HOVER_M, MIN_SUPPORT } from './walker.js';

/** A place where a walker's ball can rest. */
export interface Waypoint {
  readonly centre: Vector3;
  readonly contact: Contact;
}

export interface Route {
  /** Without the start. */
  waypoints: Waypoint[];
  /** False when it only leads as near as it can. */
  isComplete: boolean;
}

interface Node extends Waypoint {
  neighbours: Node[] | null;
  isLit: boolean | null;
}

interface Visit {
  node: Node;
  cost: number;
  from: Visit | null;
}

/** Yields whenever it has done about a millisecond's work, so that a long search can be spread over ticks. */
export type Search = Generator<void, Route>;

/** Keeps a search for a place that cannot be reached to about 100 m² of surface. */
const MOST_VISITS = 10_000;
/** Overrating the distance left visits far fewer nodes. Pulling the path straight makes up for it. */
const HASTE = 1.3;
const FLAT_COSINE = 0.95;
const LONGEST_LEG = 20;

/** In visits. Linking a node for the first time costs as much as many visits. */
const WORK = { perSlice: 1500, linking: 30 };

const nodeAt = ({ centre, contact }: Waypoint): Node => ({
  centre: centre.clone(),
  contact: new Contact().copy(contact),
  neighbours: null,
  isLit: null,
});

/** A* over the cells that lie on the terrain. Cells and their links are found when a search first needs them. */
export class PathFinder {
  private readonly nodes = new Map<number, Node | null>();
  private readonly probe = { centre: new Vector3(), contact: new Contact() };

  constructor(private readonly terrain: Terrain) {}

  route(from: Waypoint, to: Waypoint, limits: WalkLimits): Route {
    const search = this.search(from, to, limits);
    for (;;) {
      const { done, value } = search.next();
      if (done) return value;
    }
  }

  /** With a `radius`, the way keeps that far from other surfaces and from tags, and ends where the disc meets its goal. */
  *search(from: Waypoint, to: Waypoint, limits: WalkLimits, radius = 0): Search {
    const [start, goal] = [nodeAt(from), nodeAt(to)];
    const [isAllowed, gapOf] = [this.judge(limits), ({ centre }: Node): number => centre.distanceTo(goal.centre)];
    const girth = new Girth(this.terrain, radius, { on: limits.on });
    const excesses = new Map<Node, number>();
    const excessOf = (node: Node): number =>
      excesses.get(node) ?? (excesses.set(node, girth.excessAt(node.contact)).get(node) as number);
    const isTooTight = (node: Node, next: Node): boolean =>
      isAllowed(node) && Girth.isWorse(excessOf(next), excessOf(node));
    const isGoalCramped = isAllowed(goal) && excessOf(goal) > 0;
    let isComplete = false;
    const lastSteps = isAllowed(goal) && !isGoalCramped ? this.neighboursOf(goal, true) : [];
    start.neighbours = this.neighboursOf(start, true);
    const first: Visit = { node: start, cost: 0, from: null };
    const [open, cheapest] = [new MinHeap<Visit>(), new Map([[start, first]])];
    let [nearest, visits, work] = [first, 0, 0];
    for (let visit: Visit | undefined = first; visit && visits < MOST_VISITS; visit = open.pop()) {
      const { node } = visit;
      if (cheapest.get(node) !== visit) continue;
      if (lastSteps.includes(node) && !this.terrain.bars(node.contact, goal.contact)) {
        [nearest, isComplete] = [{ node: goal, cost: 0, from: visit }, true];
        break;
      }
      if (isGoalCramped && gapOf(node) <= radius + CELL_M && this.terrain.isClearBetween(node.centre, goal.centre)) {
        [nearest, isComplete] = [visit, true];
        break;
      }
      visits++;
      work += node.neighbours ? 1 : WORK.linking;
      if (work > WORK.perSlice) {
        work = 0;
        yield;
      }
      if (isAllowed(node) && gapOf(node) < gapOf(nearest.node)) nearest = visit;
      for (const next of this.neighboursOf(node)) {
        const cost = visit.cost + node.centre.distanceTo(next.centre);
        if ((cheapest.get(next)?.cost ?? Number.POSITIVE_INFINITY) <= cost || (isAllowed(node) && !isAllowed(next)))
          continue;
        if (this.terrain.bars(node.contact, next.contact) || isTooTight(node, next)) continue;
        const step = { node: next, cost, from: visit };
        cheapest.set(next, step);
        open.push(step, cost + HASTE * gapOf(next));
      }
      // No later way can then replace this one.
      visit.cost = Number.NEGATIVE_INFINITY;
    }
    const chain: Waypoint[] = [];
    for (let visit: Visit | null = nearest; visit; visit = visit.from) chain.push(visit.node);
    return { waypoints: this.pulledStraight(chain.reverse(), limits, girth), isComplete };
  }

  private judge({ on, lit }: WalkLimits): (node: Node) => boolean {
    const [labelled, shone] = [{ on }, { lit }];
    return (node) => {
      if (lit) node.isLit ??= this.terrain.allows(node.contact, shone);
      return (!lit || node.isLit === true) && this.terrain.allows(node.contact, labelled);
    };
  }

  private pulledStraight(chain: Waypoint[], limits: WalkLimits, girth: Girth): Waypoint[] {
    const kept: Waypoint[] = [];
    for (let from = 0, to = 1; to < chain.length; from = to++) {
      while (
        to + 1 < chain.length &&
        to - from < LONGEST_LEG &&
        this.isStraightWalk(chain[from], chain[to + 1], limits, girth)
      )
        to++;
      kept.push(chain[to]);
    }
    return kept;
  }

  private isStraightWalk(from: Waypoint, to: Waypoint, limits: WalkLimits, girth: Girth): boolean {
    const { centre, contact } = this.probe;
    const { out } = from.contact;
    const excess = girth.excessAt(from.contact);
    const steps = Math.ceil(from.centre.distanceTo(to.centre) / HOVER_M);
    for (let step = steps; step > 0; step--) {
      if (!this.terrain.contact(centre.lerpVectors(from.centre, to.centre, step / steps), out, contact)) return false;
      const isLevel = contact.out.dot(out) >= FLAT_COSINE && Math.abs(contact.distance - HOVER_M) < HOVER_M / 2;
      if (!isLevel || !this.terrain.allows(contact, limits) || this.terrain.bars(from.contact, contact)) return false;
      if (Girth.isWorse(girth.excessAt(contact), excess)) return false;
    }
    return true;
  }

  /** A route's two ends may be in awkward places, so for them a clear line is enough. */
  private neighboursOf(node: Node, isEnd = false): Node[] {
    if (node.neighbours) return node.neighbours;
    // A node's own cell is the one whose centre it was found from.
    const { foot, out, distance } = node.contact;
    const [x, y, z] = foot.clone().addScaledVector(out, distance).toArray().map(cellOf);
    node.neighbours = [];
    for (let i = 0; i < 27; i++) {
      const other = this.nodeOf(x + (i % 3) - 1, y + (Math.floor(i / 3) % 3) - 1, z + Math.floor(i / 9) - 1);
      if (!other || other === node) continue;
      if (isEnd ? this.terrain.isClearBetween(node.centre, other.centre) : this.areLinked(node, other))
        node.neighbours.push(other);
    }
    return node.neighbours;
  }

  private areLinked(a: Waypoint, b: Waypoint): boolean {
    const agreement = a.contact.out.dot(b.contact.out);
    if (agreement < -0.3) return false;
    const rise = Math.abs(a.contact.out.dot(b.centre) - a.contact.out.dot(a.centre));
    if (agreement > FLAT_COSINE && rise > 2 * HOVER_M) return false;
    // The ball must stay in touch on the way, or the link would jump a gap.
    const { centre, contact } = this.probe;
    if (!this.terrain.contact(centre.lerpVectors(a.centre, b.centre, 0.5), null, contact)) return false;
    if (contact.distance > 1.6 * HOVER_M || contact.support < MIN_SUPPORT) return false;
    const isOpenGround = agreement > FLAT_COSINE && contact.out.dot(a.contact.out) > FLAT_COSINE && rise < HOVER_M / 4;
    return (isOpenGround && contact.distance > 0.9 * HOVER_M) || this.terrain.isClearBetween(a.centre, b.centre);
  }

  private nodeOf(x: number, y: number, z: number): Node | null {
    const key = this.terrain.keyOf(x, y, z);
    let node = this.nodes.get(key);
    if (node === undefined) {
      node = this.findNode(new Vector3(x, y, z).addScalar(0.5).multiplyScalar(CELL_M));
      this.nodes.set(key, node);
    }
    return node;
  }

  /** One layer of cells covers a face. Beside an outward edge it needs the diagonal ones too. */
  private findNode(cellCentre: Vector3): Node | null {
    const { contact } = this.probe;
    if (!this.terrain.contact(cellCentre, null, contact) || contact.support < MIN_SUPPORT) return null;
    if (contact.distance > (contact.support < FLAT_COSINE ? 1.5 : 1.01) * CELL_M) return null;
    const centre = contact.foot.clone().addScaledVector(contact.out, HOVER_M);
    const node = nodeAt({ centre, contact });
    // Where the ball does not fit, as between a sofa and the wall behind it.
    const isPinched =
      this.terrain.contact(centre, null, contact) &&
      contact.distance < 0.9 * HOVER_M &&
      contact.out.dot(node.contact.out) < -0.3;
    return isPinched ? null : node;
  }
}
