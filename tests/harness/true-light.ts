// Chromium's real frames, sent through the true projectors onto the true room.
import type { Image } from '../../shared/devices/image.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { degrees } from '../../shared/math/scalar.js';
import { median, quantile, sum } from '../../shared/math/statistics.js';
import { addScaled, distance, dot, normalize, subtract, type Vec3 } from '../../shared/math/vec3.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { Imager } from '../../simulator/optics/optics.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { castRay, type Solid, type SurfaceHit } from '../../simulator/scene/solids.js';
import { isTrulyLit, traceLight } from '../../simulator/truth.js';
import { realFromWorld } from './against-truth.js';
import type { Studio } from './studio.js';

/** A calibrated site, with the truth behind it. The rig's projectors are in the order of the units. */
export interface Scene {
  installation: Installation;
  rig: Rig;
  room: Room;
}

const MARKER_VIEW = `
  import { Mesh, MeshBasicMaterial, SphereGeometry } from 'three';
  export default { kinds: { marker: (root) => void root.add(new Mesh(new SphereGeometry(0.025), new MeshBasicMaterial())) } };`;
const FLAT_VIEW = 'export default { surfaces: (_, { state }) => state.color };';
const PATCH_M = 0.03;
const LUMINANCE: Vec3 = [0.2126, 0.7152, 0.0722];

/** The light that comes back from a point of the room, from all projectors together. */
export function lightFrom(installation: Installation, frames: Image[], hit: SurfaceHit): Vec3 {
  const total: Vec3 = [0, 0, 0];
  installation.units.forEach(({ projector: { optics, brightness, gamma, blackLevel } }, unit) => {
    const pixel = isTrulyLit(installation, unit, hit.point) && new Imager(optics).pixelOf(hit.point);
    if (!pixel) return;
    const path = subtract(hit.point, optics.stance.origin);
    const strength = (-9 * dot(path, hit.normal)) / dot(path, optics.stance.forward) ** 3;
    const at = 3 * (Math.round(pixel[1]) * optics.width + Math.round(pixel[0]));
    for (let channel = 0; channel < 3; channel++) {
      const sent = blackLevel + (1 - blackLevel) * ((frames[unit].data[at + channel] ?? 0) / 255) ** gamma;
      total[channel] += strength * brightness[channel] * sent * hit.solid.material.albedo[channel];
    }
  });
  return total;
}

/**
 * In degrees, between a marker and the middle of its light, seen from the true eye. The pages are told `trackedHead`,
 * in the calibrated world, or else the true eye.
 */
export async function markerError(
  studio: Studio,
  { installation, rig, room }: Scene,
  trials: { marker: Vec3; eye: Vec3; trackedHead?: Vec3 }[],
): Promise<number[]> {
  const worldFromReal = invert(realFromWorld(installation, rig));
  const errors: number[] = [];
  studio.stage(rig, room, MARKER_VIEW);
  for (const { marker, eye, trackedHead = transform(worldFromReal, eye) } of trials) {
    studio.show({ entities: [{ kind: 'marker', position: transform(worldFromReal, marker) }], heads: [trackedHead] });
    let middle: Vec3 = [0, 0, 0];
    for (const [unit, { data, width }] of (await studio.frames()).entries()) {
      for (let pixel = 0; 3 * pixel < data.length; pixel++) {
        const signal = data[3 * pixel + 1];
        const hit = signal > 0 && traceLight(installation, unit, pixel % width, Math.floor(pixel / width));
        if (!hit) continue;
        const [direction, range] = [normalize(subtract(hit.point, eye)), distance(hit.point, eye)];
        const isHidden = (castRay(installation.room.solids, eye, direction)?.distance ?? range) < range - 0.01;
        const sent = (signal / 255) ** installation.units[unit].projector.gamma;
        const flux = (sent * hit.solid.material.albedo[1] * -dot(direction, hit.normal)) / range ** 2;
        if (!isHidden) middle = addScaled(middle, direction, flux);
      }
    }
    errors.push(degrees(Math.acos(Math.min(1, dot(normalize(middle), normalize(subtract(marker, eye)))))));
  }
  return errors;
}

/** The patch around a point, or null where it is near an edge of its solid's face or of all light. */
function patchAround(installation: Installation, { point, normal, solid }: SurfaceHit): SurfaceHit[] | null {
  const across = normalize(Math.abs(normal[1]) > 0.5 ? [1, 0, 0] : [normal[2], 0, -normal[0]]);
  const along: Vec3 = Math.abs(normal[1]) > 0.5 ? [0, 0, 1] : [0, 1, 0];
  const hitAt = (x: number, y: number): SurfaceHit | null => {
    const above = addScaled(addScaled(addScaled(point, across, x * PATCH_M), along, y * PATCH_M), normal, 0.02);
    const hit = castRay(installation.room.solids, above, [-normal[0], -normal[1], -normal[2]]);
    const isLit = hit && installation.units.some((_, unit) => isTrulyLit(installation, unit, hit.point));
    return isLit && hit.solid === solid && dot(hit.normal, normal) > 0.9 ? hit : null;
  };
  const around = (reach: number): (SurfaceHit | null)[] =>
    [-reach, 0, reach].flatMap((x) => [-reach, 0, reach].map((y) => hitAt(x, y)));
  const patch = around(0.5);
  return [...patch, ...around(2.5)].every(Boolean) ? (patch as SurfaceHit[]) : null;
}

/** Patches under an even grid of each projector's pixels. */
function litPatches(installation: Installation, stride: number): SurfaceHit[][] {
  return installation.units.flatMap(({ projector: { optics } }, unit) => {
    const patches: SurfaceHit[][] = [];
    for (let row = stride / 2; row < optics.height; row += stride) {
      for (let column = stride / 2; column < optics.width; column += stride) {
        const hit = traceLight(installation, unit, column, row);
        const patch = hit && patchAround(installation, hit);
        if (patch) patches.push(patch);
      }
    }
    return patches;
  });
}

function meanLight(installation: Installation, frames: Image[], patch: SurfaceHit[]): Vec3 {
  const lights = patch.map((hit) => lightFrom(installation, frames, hit));
  return [0, 1, 2].map((channel) => sum(lights.map((light) => light[channel])) / patch.length) as Vec3;
}

export interface Overlap {
  solid: Solid;
  patches: number;
  /** From the dimmest patch to the brightest, and from the 5th percentile to the 95th, as shares of the median. */
  range: number;
  spread: number;
  /** The share of the patches that are within 2.5% of the median. */
  even: number;
}

const BESIDE_OVERLAP_M = 0.3;
const MIN_OVERLAP_PATCHES = 12;

/** How evenly one colour comes back from each wall and floor, where projectors overlap and just beside that. */
export async function overlapEvenness(studio: Studio, scene: Scene, color: string, stride = 24): Promise<Overlap[]> {
  const { installation, rig, room } = scene;
  studio.stage(rig, room, FLAT_VIEW);
  studio.show({ state: { color } });
  const frames = await studio.frames();
  const patches = litPatches(installation, stride);
  const shared = patches.filter(
    ([{ point }]) => installation.units.filter((_, unit) => isTrulyLit(installation, unit, point)).length > 1,
  );
  return installation.room.solids.flatMap((solid) => {
    const inside = shared.filter(([hit]) => hit.solid === solid);
    if (!['wall', 'floor'].includes(solid.role) || inside.length < MIN_OVERLAP_PATCHES) return [];
    const levels = patches
      .filter(
        ([hit]) => hit.solid === solid && inside.some(([other]) => distance(hit.point, other.point) < BESIDE_OVERLAP_M),
      )
      .map((patch) => dot(meanLight(installation, frames, patch), LUMINANCE));
    const between = (low: number, high: number): number =>
      (quantile(levels, high) - quantile(levels, low)) / median(levels);
    const middle = median(levels);
    const even = levels.filter((level) => Math.abs(level / middle - 1) < 0.025).length / levels.length;
    return { solid, patches: levels.length, range: between(0, 1), spread: between(0.05, 0.95), even };
  });
}

/** The median share of one projector's full light that white takes on the walls, counting all that light a place. */
export async function whiteOnWalls(studio: Studio, { installation, rig, room }: Scene, stride = 40): Promise<number> {
  studio.stage(rig, room, FLAT_VIEW);
  studio.show({ state: { color: '#ffffff' } });
  const frames = await studio.frames();
  const sentTo = ({ point }: SurfaceHit): number[] =>
    installation.units.map(({ projector: { optics, gamma } }, unit) => {
      const pixel = isTrulyLit(installation, unit, point) && new Imager(optics).pixelOf(point);
      if (!pixel) return 0;
      const at = 3 * (Math.round(pixel[1]) * optics.width + Math.round(pixel[0]));
      return sum(LUMINANCE.map((weight, channel) => weight * ((frames[unit].data[at + channel] ?? 0) / 255) ** gamma));
    });
  const walls = litPatches(installation, stride).filter(([{ solid }]) => solid.role === 'wall');
  return median(walls.map(([hit]) => sum(sentTo(hit))));
}

/** CIE L*a*b* of linear sRGB. */
function lab(rgb: Vec3): Vec3 {
  const rows: Vec3[] = [[0.4339, 0.3762, 0.1899], LUMINANCE, [0.0177, 0.1095, 0.8728]];
  const [x, y, z] = rows.map((row) => dot(row, rgb)).map((t) => (t > 0.008856 ? Math.cbrt(t) : 7.787 * t + 16 / 116));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const TEST_COLORS = ['#ffffff', '#a0a0a0', '#c09070', '#5080c0', '#60a050'];
const TINTED = 1.4;

/** The mean CIE76 difference on tinted surfaces, over colours of which the first is white. The eye is taken to adapt to the white of the walls. */
export async function colorError(
  studio: Studio,
  { installation, rig, room }: Scene,
  colors = TEST_COLORS,
  stride = 40,
): Promise<number> {
  const patches = litPatches(installation, stride);
  const tinted = patches.filter(
    ([{ solid }]) => Math.max(...solid.material.albedo) > TINTED * Math.min(...solid.material.albedo),
  );
  const walls = patches.filter(([{ solid }]) => solid.role === 'wall');
  const errors: number[] = [];
  let white = 0;
  studio.stage(rig, room, FLAT_VIEW);
  for (const color of colors) {
    studio.show({ state: { color } });
    const frames = await studio.frames();
    white ||= median(walls.map((patch) => dot(meanLight(installation, frames, patch), LUMINANCE)));
    const wanted = [1, 3, 5].map((at) => ((Number.parseInt(color.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4);
    for (const patch of tinted) {
      const seen = meanLight(installation, frames, patch).map((light) => light / white);
      errors.push(distance(lab(seen as Vec3), lab(wanted as Vec3)));
    }
  }
  return sum(errors) / errors.length;
}

/** The same rig, as if its light had never been measured. */
export function unmeasured({ sensors, projectors }: Rig): Rig {
  return { sensors, projectors: projectors.map(({ response, reflection, ...rest }) => rest) };
}
