import type { ProjectorInfo } from '../../shared/devices/projector.js';
import { type Lens, unproject } from '../../shared/geometry/lens.js';
import { heightAbove } from '../../shared/geometry/plane.js';
import { type Random, sampleIndices, seededRandom } from '../../shared/math/random.js';
import { ransac } from '../../shared/math/ransac.js';
import { compose, invert, type Rigid, transform } from '../../shared/math/rigid.js';
import { fromColumns } from '../../shared/math/rotation.js';
import { cross, perpendicular, pointAt, type Vec3 } from '../../shared/math/vec3.js';
import type { Correspondences, ProjectorFit } from '../../shared/rig/observations.js';
import { refineProjector } from '../adjustment/adjust.js';
import { countOf, select, thin } from '../correspondences.js';
import { centreOf, decomposeCamera, decomposeHomography } from './decompose.js';
import { fitProjection, type Projection, projectionError } from './linear-fit.js';
import { findRelief, type Relief } from './relief.js';

const SAMPLE_POINTS = 8000;
const POINTS_PER_SIDE = 700;
const DRAWN = { onPlane: 4, offPlane: 3 };
const MIN_RELIEF_POINTS = 25;
const MIN_INLIER_SHARE = 0.25;
/** A fit that explains less of the plane may rest on just one other plane. */
const MIN_PLANE_SHARE = 0.1;

/** Wide enough for the distortion that the linear model lacks. */
const inlierPixels = ({ width, height }: ProjectorInfo): number => Math.max(width, height) / 200;

const some = (random: Random, indices: number[], wanted: number): number[] =>
  sampleIndices(random, indices.length, wanted).map((i) => indices[i]);

/** A projector's lens and pose, with no starting guess: a linear fit inside RANSAC, then Levenberg-Marquardt. */
export function fitProjector(correspondences: Correspondences, projector: ProjectorInfo, seed = 1): ProjectorFit {
  const random = seededRandom(seed);
  const sample = thin(correspondences, SAMPLE_POINTS);
  const relief = findRelief(sample, random);
  const fit = fitAroundPlane(sample, relief, projector, random);
  if (!('failure' in fit) || !relief || relief.offPlane.length < MIN_INLIER_SHARE * countOf(sample)) return fit;
  // The largest plane may hold nothing but stray light, as a glossy floor does.
  const rest = select(sample, relief.offPlane);
  const fitToRest = fitAroundPlane(rest, findRelief(rest, random), projector, random);
  return 'failure' in fitToRest ? fit : fitToRest;
}

/** Any lens explains one plane, so the points off it get half of every sample and about half of the score. */
function fitAroundPlane(
  sample: Correspondences,
  relief: Relief | null,
  projector: ProjectorInfo,
  random: Random,
): ProjectorFit {
  if (!relief) return { failure: 'no-fit' };
  if (relief.offPlane.length < MIN_RELIEF_POINTS) return { failure: 'flat-scene' };
  const onPlane = some(random, relief.onPlane, POINTS_PER_SIDE);
  const offPlane = some(random, relief.offPlane, POINTS_PER_SIDE);
  const balanced = select(sample, [...onPlane, ...offPlane]);
  const { points, pixels } = balanced;
  const countOffPlane = (indices: number[]): number => indices.filter((i) => i >= onPlane.length).length;
  const report = ransac<{ projection: Projection; centre: Vec3 }>(
    {
      count: countOf(balanced),
      sampleSize: DRAWN.onPlane + DRAWN.offPlane,
      sampler: {
        draw: () => [
          ...sampleIndices(random, onPlane.length, DRAWN.onPlane),
          ...sampleIndices(random, offPlane.length, DRAWN.offPlane).map((i) => onPlane.length + i),
        ],
        cleanChance(inliers) {
          const off = countOffPlane(inliers);
          return ((inliers.length - off) / onPlane.length) ** DRAWN.onPlane * (off / offPlane.length) ** DRAWN.offPlane;
        },
      },
      fit(indices) {
        const projection = fitProjection(points, 3, pixels, indices);
        return projection && { projection, centre: centreOf(projection) };
      },
      error: ({ projection, centre }, i) =>
        canBeLitFrom(centre, balanced, i) ? projectionError(projection, points, pixels, i) : Number.POSITIVE_INFINITY,
    },
    { threshold: inlierPixels(projector), random, minIterations: 150, maxIterations: 2500 },
  );
  if (!report || report.inliers.length < MIN_INLIER_SHARE * countOf(balanced)) return { failure: 'no-fit' };
  const inRelief = countOffPlane(report.inliers);
  if (report.inliers.length - inRelief < MIN_PLANE_SHARE * onPlane.length) return { failure: 'no-fit' };
  if (inRelief < MIN_RELIEF_POINTS) return { failure: 'flat-scene' };
  const linear = decomposeCamera(report.model.projection, projector);
  if (!linear) return { failure: 'mirrored' };
  return checkSide(refineProjector(select(balanced, report.inliers), linear, 'pinhole'), relief);
}

/** A wall's picture and its reflection in the floor together fit a projector under that floor, so the side matters. */
function canBeLitFrom(from: Vec3, { points, normals }: Correspondences, i: number): boolean {
  let facing = 0;
  for (let axis = 0; axis < 3; axis++) facing += normals[3 * i + axis] * (from[axis] - points[3 * i + axis]);
  return facing > 0;
}

/** The pose of a projector whose lens is known, for which one flat wall is enough. */
export function placeProjector(correspondences: Correspondences, lens: Lens, seed = 1): ProjectorFit {
  const random = seededRandom(seed);
  const sample = thin(correspondences, SAMPLE_POINTS / 4);
  const relief = findRelief(sample, random);
  if (!relief) return { failure: 'no-fit' };
  const { normal, centre } = relief.plane;
  const across = perpendicular(normal);
  const planeFromPoints: Rigid = invert({
    rotation: fromColumns(across, cross(normal, across), normal),
    translation: centre,
  });
  const onPlane = relief.onPlane.flatMap((i) => transform(planeFromPoints, pointAt(sample.points, i)).slice(0, 2));
  const rays = relief.onPlane.flatMap(
    (i) => unproject(lens, sample.pixels[2 * i], sample.pixels[2 * i + 1])?.slice(0, 2) ?? [0, 0],
  );
  const report = ransac<Projection>(
    {
      count: relief.onPlane.length,
      sampleSize: 4,
      fit: (indices) => fitProjection(onPlane, 2, rays, indices),
      error: (model, i) => projectionError(model, onPlane, rays, i) * lens.fx,
    },
    { threshold: inlierPixels(lens), random },
  );
  if (!report || report.inliers.length < MIN_INLIER_SHARE * relief.onPlane.length) return { failure: 'no-fit' };
  const projectorFromPoints = compose(decomposeHomography(report.model), planeFromPoints);
  return checkSide(refineProjector(sample, { lens, projectorFromPoints }, 'fixed'), relief);
}

/** A mirrored image on a plane fits a projector behind that plane. */
function checkSide(fit: ProjectorFit, { plane }: Relief): ProjectorFit {
  if ('failure' in fit) return fit;
  if (!(fit.lens.fx > 0 && fit.lens.fy > 0)) return { failure: 'no-fit' };
  return heightAbove(plane, invert(fit.projectorFromPoints).translation) > 0 ? fit : { failure: 'mirrored' };
}
