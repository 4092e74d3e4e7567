import { enclosureOf } from '../geometry/enclosure.js';
import { heightAbove } from '../geometry/plane.js';
import type { Random } from '../math/random.js';
import { fromColumns, toQuaternion } from '../math/rotation.js';
import { clamp } from '../math/scalar.js';
import { addScaled, distance, dot, scale, subtract, UP, type Vec2, type Vec3 } from '../math/vec3.js';
import { type Surface, surfaceToWorld, vAxisOf, worldToSurface } from '../room/room.js';
import { ON_SURFACE_M } from '../room/surface-under.js';
import { distanceToBox, FRAGILE, FURNITURE, KEEP_OUT } from '../room/tags.js';
import { type Box, reachAlong, yawOf } from './box.js';
import type { FreeSpace } from './free-space.js';
import { MIN_TOP_COSINE } from './solids.js';
import type { Spot, SpotQuery, Target } from './spot-query.js';
import { type Patch, patchAround, samplerOf } from './surface-sampler.js';

export interface Obstacle {
  position: Vec3;
  radius: number;
}

export const DEFAULT_RADIUS_M = 0.1;
const DEFAULT_DISTANCE_M = 1.5;
const WITHIN_REACH_M = 0.8;
const ABOVE_HEAD_M = 0.3;
/** Between these distances from a surface, anything real covers it. Nearer than that is a scan's roughness. */
const COVER_M: Vec2 = [0.05, 0.12];
const ATTEMPTS = 600;
/** Tests against the mesh cost the most, and this many keep a search within its share of a tick. */
const MESH_ATTEMPTS = 32;
const SCORED_SPOTS = 16;

const circle = (count: number, radius: number): Vec2[] =>
  Array.from({ length: count }, (_, i) => [
    radius * Math.cos((2 * Math.PI * i) / count),
    radius * Math.sin((2 * Math.PI * i) / count),
  ]);
const AROUND_DISC = circle(16, 1 / Math.cos(Math.PI / 16));
/** Reused by every test of a disc. */
const disc = circle(AROUND_DISC.length, 1);
const RIM = circle(8, 1);

/** A rule that a spot must keep, and what to tell a designer when no spot does. */
interface Rule {
  unmet: string;
  holds(surface: Surface, position: Vec3, uv: Vec2): boolean;
  usesMesh?: true;
}

export type Search = { spot: Spot; reason: null } | { spot: null; reason: string };

const isPoint = (value: Target | readonly Target[]): value is Vec3 =>
  Array.isArray(value) && typeof value[0] === 'number';
export const pointOf = (target: Target): Vec3 =>
  isPoint(target) ? target : 'head' in target ? target.head : target.position;

/** Random, semantic and user-constrained mapping: finds places in a room that the designer has never seen. */
export class SpotFinder {
  constructor(private readonly space: FreeSpace) {
    // Prepared now, so that no tick pays for it.
    for (const { outline } of space.room.surfaces) enclosureOf(outline);
    space.coverage.isReachable([0, 0, 0]);
  }

  /** Uniform by area over all places that satisfy the query, unless it has a score. */
  search(query: SpotQuery, obstacles: readonly Obstacle[], random: Random): Search {
    const { radius = DEFAULT_RADIUS_M, on, orientation, score } = query;
    if (!(radius >= 0)) throw new RangeError(`A spot's radius must be 0 or more, not ${radius}.`);
    const labels = on && [on].flat();
    const surfaces = this.space.room.surfaces.filter(
      (surface) => (!labels || labels.includes(surface.label)) && (!orientation || surface.orientation === orientation),
    );
    const kind = [orientation, labels?.join(' or ') ?? 'surface'].filter(Boolean).join(' ');
    if (surfaces.length === 0) return { spot: null, reason: `No place: the room has no ${kind}.` };
    const draw = samplerOf(
      surfaces.flatMap((surface) => this.patchFor(surface, query, radius) ?? []),
      random,
    );
    if (!draw)
      return { spot: null, reason: `No place: no ${kind} is large enough at the height and distance asked for.` };

    const rules = this.rulesFor(query, radius, obstacles);
    let best: Spot | null = null;
    let [bestScore, scored, furthest, meshAttempts] = [Number.NEGATIVE_INFINITY, 0, 0, 0];
    for (let attempt = 0; attempt < ATTEMPTS && meshAttempts < MESH_ATTEMPTS && scored < SCORED_SPOTS; attempt++) {
      const { surface, uv } = draw();
      const position = surfaceToWorld(surface, uv);
      const broken = rules.findIndex((rule) => !rule.holds(surface, position, uv));
      if (broken < 0 || rules[broken].usesMesh) meshAttempts++;
      furthest = Math.max(furthest, broken < 0 ? rules.length : broken);
      if (broken >= 0) continue;
      const spot = spotOn(surface, position, radius);
      if (!score) return { spot, reason: null };
      const value = score(spot);
      if (value > bestScore) [best, bestScore] = [spot, value];
      if (value > Number.NEGATIVE_INFINITY) scored++;
    }
    if (best) return { spot: best, reason: null };
    return {
      spot: null,
      reason: `No place: no ${kind} was found that ${rules[furthest]?.unmet ?? 'the score accepts'}.`,
    };
  }

  /** The spot nearest a point on a surface, if the disc fits there and no tag forbids it. */
  at(point: Vec3, radius: number): Spot | null {
    const surface = this.surfaceHolding(point, radius);
    if (!surface) return null;
    const position = surfaceToWorld(surface, worldToSurface(surface, point));
    const forbidding = this.space.room.tags.filter(({ name }) => name === FRAGILE || name === KEEP_OUT);
    return forbidding.every((box) => distanceToBox(box, position) > radius) ? spotOn(surface, position, radius) : null;
  }

  private surfaceHolding(point: Vec3, radius: number): Surface | null {
    const gapTo = (surface: Surface): number => Math.abs(heightAbove(surface, point));
    const near = this.space.room.surfaces.filter(
      (surface) => gapTo(surface) <= ON_SURFACE_M && holdsDisc(surface, worldToSurface(surface, point), radius),
    );
    return near.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? null;
  }

  /** The rectangle outside which the query is sure to fail, so that narrow queries waste few draws. */
  private patchFor(surface: Surface, query: SpotQuery, radius: number): Patch | null {
    const { floorY, room } = this.space;
    const { min, max } = patchAround(surface);
    const narrow = (axis: number, low: number, high: number): void => {
      [min[axis], max[axis]] = [Math.max(min[axis], low), Math.min(max[axis], high)];
    };
    const keepNear = (points: Vec3[], reach: number): void => {
      const spans = points.map((point) => [...worldToSurface(surface, point), heightAbove(surface, point)]);
      const [lows, highs] = [Math.min, Math.max].map((end) =>
        [0, 1, 2].map((axis) => end(...spans.map((span) => span[axis]))),
      );
      for (const axis of [0, 1]) narrow(axis, lows[axis] - reach, highs[axis] + reach);
      if (lows[2] > reach || highs[2] < -reach) narrow(0, 1, 0);
    };
    for (const axis of [0, 1]) narrow(axis, min[axis] + radius, max[axis] - radius);
    if (query.near) keepNear(this.endsOf(query.near), query.maxDistance ?? DEFAULT_DISTANCE_M);
    if (query.withinReachOf) keepNear(this.endsOf(query.withinReachOf), WITHIN_REACH_M);
    const tags = room.tags.filter(({ name }) => name === query.tag);
    if (tags.length > 0)
      keepNear(
        tags.map(({ centre }) => centre),
        Math.max(...tags.map(({ size }) => Math.hypot(...size) / 2)),
      );
    if (query.height) {
      const [low, high] = query.height.map((height) => floorY + height);
      const heights = [min[0], max[0]].flatMap((u) => [min[1], max[1]].map((v) => surfaceToWorld(surface, [u, v])[1]));
      if (Math.max(...heights) < low || Math.min(...heights) > high) return null;
      const [rise, base] = [vAxisOf(surface)[1], surface.normal[1] * surface.offset];
      if (rise > 0.5 && Math.abs(surface.uAxis[1]) < 1e-6) narrow(1, (low - base) / rise, (high - base) / rise);
    }
    return { surface, min, max };
  }

  /** The cheap rules come first. */
  private rulesFor(query: SpotQuery, radius: number, obstacles: readonly Obstacle[]): Rule[] {
    const { space } = this;
    const { coverage, solids, floorY, room } = space;
    const { height, tag, near, awayFrom, inViewOf, withinReachOf, lit = true, free = true } = query;
    const { maxDistance = DEFAULT_DISTANCE_M, minDistance = DEFAULT_DISTANCE_M } = query;
    const isTouched = query.reachable || withinReachOf !== undefined;
    const shunned =
      awayFrom && (isPoint(awayFrom) || !Array.isArray(awayFrom) ? [awayFrom as Target] : (awayFrom as Target[]));
    const tagged = (name: string | undefined) => room.tags.filter((each) => each.name === name);
    const wanted = tagged(tag);
    // Whatever a game puts down may draw a blow, also where it has settled for a place that is not reachable.
    const fragile = tag === FRAGILE && !isTouched ? [] : tagged(FRAGILE);
    const keepOut = tag === KEEP_OUT ? [] : tagged(KEEP_OUT);
    const furniture = tag === FURNITURE ? [] : tagged(FURNITURE);
    const viewers = [inViewOf, withinReachOf].flatMap((target) => (target ? [pointOf(target)] : []));
    const rules: (Rule | false | undefined)[] = [
      { unmet: `holds a disc of radius ${radius} m`, holds: (surface, _, uv) => holdsDisc(surface, uv, radius) },
      height && { unmet: 'is at that height', holds: (_, [, y]) => y - floorY >= height[0] && y - floorY <= height[1] },
      tag !== undefined && {
        unmet: `is tagged ${tag}`,
        holds: (_, at) => wanted.some((box) => distanceToBox(box, at) === 0),
      },
      near && { unmet: 'is near enough', holds: (_, at) => this.distanceTo(near, at) <= maxDistance },
      shunned && {
        unmet: 'is far enough away',
        holds: (_, at) => shunned.every((target) => this.distanceTo(target, at) >= minDistance),
      },
      withinReachOf && {
        unmet: 'is within the player’s reach',
        holds: (_, at) =>
          this.distanceTo(withinReachOf, at) <= WITHIN_REACH_M && at[1] <= withinReachOf.head[1] + ABOVE_HEAD_M,
      },
      viewers.length > 0 && {
        unmet: 'faces the viewer',
        holds: ({ normal }, at) => viewers.every((eye) => dot(subtract(eye, at), normal) > 0),
      },
      lit && {
        unmet: 'is lit',
        holds: (surface, at, [u, v]) =>
          coverage.isLit(at, surface.normal) &&
          RIM.every(([x, y]) =>
            coverage.isLit(surfaceToWorld(surface, [u + radius * x, v + radius * y]), surface.normal),
          ),
      },
      free && {
        unmet: 'is free of entities',
        holds: (_, at) => obstacles.every((other) => distance(other.position, at) >= other.radius + radius),
      },
      {
        unmet: `is clear of what is tagged ${KEEP_OUT}`,
        holds: (_, at) => keepOut.every((box) => distanceToBox(box, at) > radius),
      },
      {
        unmet: 'is clear of doors and windows',
        holds: ({ orientation }, at) =>
          orientation !== 'vertical' || space.openings.every(({ leaf }) => distanceToBox(leaf, at) > radius),
      },
      {
        unmet: `is clear of what is tagged ${FRAGILE}`,
        holds: (_, at) => fragile.every((box) => distanceToBox(box, at) > radius),
      },
      {
        unmet: `is clear of what is tagged ${FURNITURE}`,
        holds: (surface, at) =>
          furniture.every((box) => distanceToBox(box, at) > radius || !standsAgainst(box, surface)),
      },
      isTouched && { unmet: 'a sensor sees', holds: ({ normal }, at) => coverage.isSensed(at, normal) },
      isTouched && { unmet: 'a player can reach', holds: ({ normal }, at) => coverage.isReachable(at, normal) },
      viewers.length > 0 && {
        unmet: 'is in clear view',
        usesMesh: true,
        holds: (_, at) => viewers.every((eye) => space.hasLineOfSight(eye, at)),
      },
      {
        unmet: 'is clear of furniture',
        usesMesh: true,
        holds(surface, at) {
          if (solids.coversDisc(surface, at, radius, COVER_M)) return false;
          const above = addScaled(at, surface.normal, COVER_M[0]);
          return dot(surface.normal, UP) <= MIN_TOP_COSINE || !(solids.isRoofed(above) || solids.isEnclosed(above));
        },
      },
    ];
    return rules.filter((rule) => typeof rule === 'object');
  }

  /** The top and the bottom of a target, which differ only for a player. */
  private endsOf(target: Target): [Vec3, Vec3] {
    const point = pointOf(target);
    return [point, 'head' in target ? [point[0], this.space.floorY, point[2]] : point];
  }

  private distanceTo(target: Target, point: Vec3): number {
    const [top, bottom] = this.endsOf(target);
    return distance(point, [top[0], clamp(point[1], bottom[1], top[1]), top[2]]);
  }
}

function standsAgainst(box: Box, surface: Surface): boolean {
  if (surface.label !== 'floor' && surface.label !== 'wall') return false;
  const reach = surface.label === 'floor' ? box.size[1] / 2 : reachAlong(box, yawOf(surface.normal));
  return heightAbove(surface, box.centre) - reach < COVER_M[1];
}

function holdsDisc({ outline }: Surface, uv: Vec2, radius: number): boolean {
  const enclosure = enclosureOf(outline);
  if (!enclosure.contains([uv])) return false;
  for (let i = 0; i < disc.length; i++) {
    disc[i][0] = uv[0] + radius * AROUND_DISC[i][0];
    disc[i][1] = uv[1] + radius * AROUND_DISC[i][1];
  }
  return radius === 0 || enclosure.contains(disc);
}

function spotOn(surface: Surface, position: Vec3, radius: number): Spot {
  const quaternion = toQuaternion(fromColumns(surface.uAxis, surface.normal, scale(vAxisOf(surface), -1)));
  return { position, quaternion, normal: [...surface.normal], radius, surface: surface.id };
}
