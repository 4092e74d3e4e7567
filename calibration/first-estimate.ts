import type { Lens } from '../shared/geometry/lens.js';
import type { Rigid } from '../shared/math/rigid.js';
import { maxBy } from '../shared/math/statistics.js';
import type { FitFailure, View } from '../shared/rig/observations.js';
import type { LinkReport, Problem } from '../shared/rig/report.js';
import type { CapturedProjector } from './capture.js';
import { countOf } from './correspondences.js';
import { type Device, DeviceGraph, type EstimateInput, type Node, type Overlap, WORLD } from './device-graph.js';
import { flatScene } from './quality/judge.js';
import { problem } from './quality/problems.js';
import { matchLandmarks } from './registration/landmarks.js';
import { MIN_SHARED_LANDMARKS } from './registration/register-pair.js';
import type { PoseTree } from './registration/spanning-tree.js';

/** A rig that is close enough for the joint adjustment, unless `problems` holds a failure. */
export interface FirstEstimate {
  worldFrom: Map<Device, Rigid>;
  lenses: Map<CapturedProjector, Lens>;
  /** Projectors whose lens came from an earlier calibration, because this scene is flat. */
  assumed: Set<CapturedProjector>;
  overlaps: Overlap[];
  links: LinkReport[];
  problems: Problem[];
}

/** Shared landmarks; a whole picture has about 900. */
const WEAK_LINK_INLIERS = 35;

/** Solves each projector, links each pair of sensors, and chains them all along a maximum spanning tree. */
export async function estimateRig(input: EstimateInput): Promise<FirstEstimate> {
  const graph = new DeviceGraph(input);
  // The units fit their projectors meanwhile.
  const fitted = graph.fitOwnProjectors();
  const overlaps = findOverlaps(input);
  const [, pairEdges] = await Promise.all([fitted, graph.linkSensors(overlaps)]);
  graph.bridgeThroughProjectors();
  graph.solveRemainingProjectors();
  graph.bridgeThroughProjectors();

  const tree = graph.largestTree();
  const links = pairEdges.map((edge): LinkReport => {
    return {
      sensors: [edge.first.name, edge.second.name],
      inliers: edge.weight,
      inSpanningTree: tree.edges.includes(edge),
    };
  });
  links.push(...graph.bridges.filter(({ sensors: [first, second] }) => first !== second));
  const problems = [...graph.failures].map(([projector, failure]) => fitProblem(projector, failure, input.views));
  if (problems.length === 0) problems.push(...linkProblems(input, tree, links));
  const linked = overlaps.filter(({ first, second }) =>
    pairEdges.some((edge) => edge.first === input.sensors[first] && edge.second === input.sensors[second]),
  );
  const worldFrom = new Map([...tree.poses].filter((entry): entry is [Device, Rigid] => entry[0] !== WORLD));
  return { worldFrom, lenses: graph.lenses, assumed: graph.assumed, overlaps: linked, links, problems };
}

function findOverlaps({ sensors, projectors, views }: EstimateInput): Overlap[] {
  const viewsOf = sensors.map(({ name }) => views.filter((view) => view.sensor === name));
  return sensors
    .flatMap((_, second) =>
      sensors
        .slice(0, second)
        .map((__, first) => ({ first, second, matches: matchLandmarks(viewsOf[first], viewsOf[second], projectors) })),
    )
    .filter(({ matches }) => matches.first.length >= MIN_SHARED_LANDMARKS);
}

function fitProblem({ name }: CapturedProjector, failure: FitFailure, views: View[]): Problem {
  if (failure === 'flat-scene') return flatScene(name);
  const witness =
    maxBy(
      views.filter((view) => view.projector === name),
      countOf,
    )?.sensor ?? name;
  const message =
    failure === 'mirrored'
      ? `The picture of projector ${name} is a mirror image, as sensor ${witness} sees it.`
      : `No lens and position explain what sensor ${witness} saw of projector ${name}.`;
  return problem(failure, 'fail', [name, witness], message);
}

function linkProblems({ sensors, projectors }: EstimateInput, tree: PoseTree<Node>, links: LinkReport[]): Problem[] {
  const apart = [
    ...new Set([...sensors, ...projectors].filter((device) => !tree.poses.has(device)).map(({ name }) => name)),
  ];
  if (apart.length > 0)
    return [
      problem(
        'no-overlap',
        'fail',
        apart,
        `Nothing ties ${apart.join(' and ')} to the rest of the room: no light is seen by both sides.`,
      ),
    ];
  return links
    .filter(({ inSpanningTree, inliers }) => inSpanningTree && inliers < WEAK_LINK_INLIERS)
    .map(({ sensors: pair }) =>
      problem(
        'weak-overlap',
        'warn',
        pair,
        `Part of the room hangs on a very small overlap between ${pair.join(' and ')}.`,
      ),
    );
}
