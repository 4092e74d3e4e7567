import { unproject } from '../../shared/geometry/lens.js';
import { compose, IDENTITY, invert } from '../../shared/math/rigid.js';
import { rotate } from '../../shared/math/rotation.js';
import { groupBy, median, quantile, sum } from '../../shared/math/statistics.js';
import { normalize, pointAt, subtract } from '../../shared/math/vec3.js';
import type { EdgeSighting, View } from '../../shared/rig/observations.js';
import type { Problem } from '../../shared/rig/report.js';
import type { IndexedView } from '../adjustment/evidence.js';
import { PixelTerm } from '../adjustment/pixel-term.js';
import { type RigState, unbias } from '../adjustment/state.js';
import type { CapturedDevices, CapturedSensor } from '../capture.js';
import { type ColorBelief, outwardsPerTerm } from '../color/correction.js';
import { WIDE_GAP } from '../color/depth-edges.js';
import { countOf } from '../correspondences.js';
import { triangulate } from '../projector/triangulate.js';
import { problem } from './problems.js';

/** In depth pixels, and as a share of the outlines in the picture. Sound recorded captures have 1% at most. */
const MIN_GHOST_OUTLINE = { length: 60, share: 0.13 };
/** In inverse metres. It breaks stripes even when the projector is only a hand's width from the camera. */
const SURELY_DEEP_STEP = 0.07;
const MAX_CROSSED_SHARE = 0.3;
/** An image edge confirms a depth edge when it is this near, in depth pixels, and has this weight. */
const CONFIRMING = { pixels: 1.5, weight: 0.15 };
/** In depth pixels. */
const CELL = 4;
const MIN_POINTS_IN_CELL = 3;
/** Depth and stripes disagree when their surfaces are this far apart, and the codes this far out. */
const APART = { metres: 0.07, pixels: 1.5, timesUsual: 6 };
/** A code of some other surface misses only along the line of parallax. One that has bounced misses any way. */
const MAX_MISS_ACROSS = { pixels: 1, share: 0.12 };
const MIN_CHANGE = { areaM2: 0.12, share: 0.06, cells: 40 };
const MIN_PATCH_CELLS = 10;
const MIN_OUTLINE_CELLS = 3;

function sceneChanged(sensor: string, projector: string, what: string): Problem {
  const message = `The depth and the stripes of sensor ${sensor} show different scenes, so something was moved between the scan and the stripes of projector ${projector}: ${what}.`;
  return problem('scene-changed', 'fail', [sensor, projector], message);
}

/** Finds things that the scan has and the stripes run straight across. It needs no fit, which such things would bend. */
export function checkOutlines(sensors: CapturedSensor[], beliefs: ColorBelief[], views: View[]): Problem[] {
  return sensors.flatMap(({ name, model }, i) =>
    views.flatMap((view) => {
      if (view.sensor !== name) return [];
      const isConfirmed = (edge: EdgeSighting): boolean => {
        const expected = sum(outwardsPerTerm(edge).map((slope, term) => slope * beliefs[i].correction[term]));
        return edge.candidates.some(
          ([offset, weight]) =>
            weight > CONFIRMING.weight && Math.abs(offset - expected) * model.depthLens.fx < CONFIRMING.pixels,
        );
      };
      // Where the gap is wide, gloss or a dark patch may have cut the outline short.
      const lit = view.edges.filter(({ stripes, gap }) => stripes !== 'none' && gap < WIDE_GAP);
      // Stripes run across a shallow step too. The edges at which they do break show how deep is deep enough.
      const breaks = lit.filter(({ stripes }) => stripes === 'broken').map(({ step }) => step);
      const usual = Math.min(SURELY_DEEP_STEP, quantile(breaks, 0.25) || SURELY_DEEP_STEP);
      // If they also run across outlines that the pictures do show, the projector is too near the camera to tell.
      const real = lit.filter((edge) => edge.step >= usual && isConfirmed(edge));
      const crossed = real.filter(({ stripes }) => stripes === 'unbroken').length;
      const deepEnough = crossed > MAX_CROSSED_SHARE * real.length ? SURELY_DEEP_STEP : usual;
      const ghosts = lit.filter(
        (edge) => edge.stripes === 'unbroken' && edge.step >= deepEnough && !isConfirmed(edge),
      ).length;
      const isChanged = ghosts >= Math.max(MIN_GHOST_OUTLINE.length, MIN_GHOST_OUTLINE.share * lit.length);
      // A mirrored colour image matches no outline either, and the fit names that.
      return isChanged && !isMirrored(view, model.depthLens.width)
        ? [sceneChanged(name, view.projector, 'the scan has outlines that the pictures lack')]
        : [];
    }),
  );
}

/** Whether the picture's axes turn the other way round than the depth image's, by most triangles of points. */
function isMirrored({ sources, pixels }: View, width: number): boolean {
  const third = Math.floor(sources.length / 3);
  const turn = (x: (i: number) => number, y: (i: number) => number, [a, b, c]: number[]): number =>
    Math.sign((x(b) - x(a)) * (y(c) - y(a)) - (x(c) - x(a)) * (y(b) - y(a)));
  let agreement = 0;
  for (let i = 0; i < third; i++) {
    const corners = [i, i + third, i + 2 * third];
    agreement +=
      turn(
        (k) => sources[k] % width,
        (k) => Math.floor(sources[k] / width),
        corners,
      ) *
      turn(
        (k) => pixels[2 * k],
        (k) => pixels[2 * k + 1],
        corners,
      );
  }
  return agreement < 0;
}

/** A few depth pixels, and how far behind their surface the stripes put it. That is 0 where the two agree. */
interface Cell {
  depth: number;
  behind: number;
  missPx: number;
}

/** Finds whole patches where the stripes lie on another surface than the one that was scanned. */
export function checkSurfaces(
  { sensors, projectors }: CapturedDevices,
  views: IndexedView[],
  state: RigState,
): Problem[] {
  return views.flatMap((view) => {
    const sensor = sensors[view.sensor];
    const { depthLens } = sensor.model;
    const columns = Math.ceil(depthLens.width / CELL);
    const cells = compareSurfaces(sensor, view, state, columns);
    const around = (cell: number): number[] => [cell - 1, cell + 1, cell - columns, cell + columns];
    const areaOf = (patch: number[]): number =>
      sum(patch.map((cell) => ((CELL * (cells.get(cell) as Cell).depth) / depthLens.fx) ** 2));
    // A lens that fits badly misses more and more. A thing has an outline, at which the disagreement begins at once.
    const isOnOutline = (cell: number): boolean => {
      const { depth, behind, missPx } = cells.get(cell) as Cell;
      return around(cell).some((next) => {
        const beside = [cells.get(next), cells.get(2 * next - cell)].find((each) => each?.behind === 0);
        if (!beside || Math.abs(behind) < 2 * APART.metres || missPx < 2 * APART.pixels || beside.missPx > missPx / 3)
          return false;
        // The scan steps at a thing that has gone, and runs on behind one that has come. Gloss does neither.
        return behind > 0 ? beside.depth - depth > behind / 3 : Math.abs(beside.depth - depth) < -behind / 3;
      });
    };
    const changed = [1, -1]
      .flatMap((side) => patchesOf(cells, side, around))
      .filter((patch) => patch.length >= MIN_PATCH_CELLS && patch.filter(isOnOutline).length >= MIN_OUTLINE_CELLS)
      .flat();
    if (
      changed.length < MIN_CHANGE.cells ||
      (areaOf(changed) < MIN_CHANGE.areaM2 && changed.length < MIN_CHANGE.share * cells.size)
    )
      return [];
    const what = `about ${Number(areaOf(changed).toPrecision(1))} m² of the picture lies on other surfaces than were scanned`;
    return [sceneChanged(sensor.name, projectors[view.projector].name, what)];
  });
}

function compareSurfaces(
  { model }: CapturedSensor,
  view: IndexedView,
  state: RigState,
  columns: number,
): Map<number, Cell> {
  const { correspondences } = view;
  const { points, pixels, sources } = correspondences;
  const [sensor, projector] = [state.sensors[view.sensor], state.projectors[view.projector]];
  const sensorFromProjector = invert(compose(projector.projectorFromWorld, sensor.worldFromSensor));
  const camera = invert(model.color?.colorFromDepth ?? IDENTITY).translation;
  const term = new PixelTerm(sensor, projector);
  const missOf = (i: number): number =>
    term.evaluate(correspondences, i, 0, false)
      ? Math.sqrt((term.u - pixels[2 * i]) ** 2 + (term.v - pixels[2 * i + 1]) ** 2)
      : Number.NaN;
  const misses = new Float32Array(countOf(correspondences)).map((_, i) => missOf(i));
  const clearMiss = Math.max(APART.pixels, APART.timesUsual * quantile(misses, 0.25));
  /** NaN for a code that no surface explains. */
  const behindAt = (i: number): number => {
    if (misses[i] < clearMiss) return 0;
    const ray = unproject(projector.lens, pixels[2 * i], pixels[2 * i + 1]);
    const point = unbias(sensor, pointAt(points, i));
    const found =
      ray &&
      triangulate(
        { origin: camera, direction: normalize(subtract(point, camera)) },
        { origin: sensorFromProjector.translation, direction: normalize(rotate(sensorFromProjector.rotation, ray)) },
      );
    const allowedPx = MAX_MISS_ACROSS.pixels + clearMiss / 2 + MAX_MISS_ACROSS.share * misses[i];
    if (!found || found.missAngle * projector.lens.fx > allowedPx) return Number.NaN;
    const behind = found.point[2] - point[2];
    return Math.abs(behind) < APART.metres ? 0 : behind;
  };

  const { width } = model.depthLens;
  const cellOf = (i: number): number =>
    Math.floor(sources[i] / width / CELL) * columns + Math.floor((sources[i] % width) / CELL);
  const cells = new Map<number, Cell>();
  for (const [cell, members] of groupBy(sources.keys(), cellOf)) {
    const behind = members.length >= MIN_POINTS_IN_CELL ? median(members.map(behindAt)) : Number.NaN;
    if (Number.isNaN(behind)) continue;
    cells.set(cell, { depth: points[3 * members[0] + 2], behind, missPx: median(members.map((i) => misses[i])) });
  }
  return cells;
}

/** The connected groups of cells whose stripes lie behind (1) or before (-1) the scan. */
function patchesOf(cells: Map<number, Cell>, side: number, around: (cell: number) => number[]): number[][] {
  const open = new Set([...cells].filter(([, { behind }]) => Math.sign(behind) === side).map(([cell]) => cell));
  const patches: number[][] = [];
  for (const seed of open) {
    const patch = [seed];
    open.delete(seed);
    for (const cell of patch) patch.push(...around(cell).filter((next) => open.delete(next)));
    patches.push(patch);
  }
  return patches;
}
