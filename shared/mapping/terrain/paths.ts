import { Vector3 } from 'three';
import { MinHeap } from '../../math/min-heap.js';
import { CELL_M, Contact, cellKey, cellOf, type Terrain, type WalkLimits } from './terrain.js';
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
  neighbours?: Node[];
  /** The search that last reached it, and how. */
  search: number;
  cost: number;
  from: Node | null;
  isDone: boolean;
}

/** Keeps a search for a place that cannot be reached to about 100 m² of surface. */
const MOST_VISITS = 10_000;
/** Overrating the distance left visits far fewer nodes. Pulling the path straight makes up for it. */
const HASTE = 1.3;
const FLAT_COSINE = 0.95;
const LONGEST_LEG = 20;

const nodeAt = ({ centre, contact }: Waypoint): Node => ({
  centre,
  contact,
  search: 0,
  cost: 0,
  from: null,
  isDone: false,
});

/** A* over the cells that lie on the terrain. Cells and their links are found when a search first needs them. */
export class PathFinder {
  private readonly nodes = new Map<number, Node | null>();
  private readonly probe = { centre: new Vector3(), contact: new Contact() };
  private searches = 0;

  constructor(private readonly terrain: Terrain) {}

  route(from: Waypoint, to: Waypoint, limits: WalkLimits): Route {
    const { terrain } = this;
    const [start, goal] = [nodeAt(from), nodeAt(to)];
    const lastSteps = terrain.allows(to.contact, limits) ? this.neighboursOf(goal) : [];
    const search = ++this.searches;
    const open = new MinHeap<Node>();
    let nearest = start;
    for (let node: Node | undefined = start, visits = 0; node && visits < MOST_VISITS; node = open.pop()) {
      if (node.isDone) continue;
      node.isDone = true;
      visits++;
      if (lastSteps.includes(node)) goal.from = node;
      if (goal.from) break;
      const isAllowed = terrain.allows(node.contact, limits);
      if (isAllowed && node.centre.distanceToSquared(goal.centre) < nearest.centre.distanceToSquared(goal.centre))
        nearest = node;
      for (const next of this.neighboursOf(node)) {
        const cost = node.cost + node.centre.distanceTo(next.centre);
        if (next.search === search && (next.isDone || next.cost <= cost)) continue;
        if (isAllowed && !terrain.allows(next.contact, limits)) continue;
        next.search = search;
        next.cost = cost;
        next.from = node;
        next.isDone = false;
        open.push(next, cost + HASTE * next.centre.distanceTo(goal.centre));
      }
    }
    const chain: Waypoint[] = [];
    for (let node: Node | null = goal.from ? goal : nearest; node; node = node.from) chain.push(node);
    return { waypoints: this.pulledStraight(chain.reverse(), limits), isComplete: goal.from !== null };
  }

  private pulledStraight(chain: Waypoint[], limits: WalkLimits): Waypoint[] {
    const kept: Waypoint[] = [];
    for (let from = 0, to = 1; to < chain.length; from = to++) {
      while (
        to + 1 < chain.length &&
        to - from < LONGEST_LEG &&
        this.isStraightWalk(chain[from], chain[to + 1], limits)
      )
        to++;
      kept.push(chain[to]);
    }
    return kept;
  }

  private isStraightWalk(from: Waypoint, to: Waypoint, limits: WalkLimits): boolean {
    const { centre, contact } = this.probe;
    const { out } = from.contact;
    const steps = Math.ceil(from.centre.distanceTo(to.centre) / HOVER_M);
    for (let step = steps; step > 0; step--) {
      if (!this.terrain.contact(centre.lerpVectors(from.centre, to.centre, step / steps), out, contact)) return false;
      if (contact.out.dot(out) < FLAT_COSINE || !this.terrain.allows(contact, limits)) return false;
    }
    return true;
  }

  private neighboursOf(node: Node): Node[] {
    if (node.neighbours) return node.neighbours;
    // A node's own cell is the one whose centre it was found from.
    const { foot, out, distance } = node.contact;
    const [x, y, z] = foot.clone().addScaledVector(out, distance).toArray().map(cellOf);
    node.neighbours = [];
    for (let i = 0; i < 27; i++) {
      const other = this.nodeOf(x + (i % 3) - 1, y + (Math.floor(i / 3) % 3) - 1, z + Math.floor(i / 9) - 1);
      if (other && other !== node && this.areLinked(node, other)) node.neighbours.push(other);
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
    const key = cellKey(x, y, z);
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
    const node = nodeAt({ centre, contact: new Contact().copy(contact) });
    // Where the ball does not fit, as between a sofa and the wall behind it.
    const isPinched =
      this.terrain.contact(centre, null, contact) &&
      contact.distance < 0.9 * HOVER_M &&
      contact.out.dot(node.contact.out) < -0.3;
    return isPinched ? null : node;
  }
}
