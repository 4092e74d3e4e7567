import { solveRig } from '../../calibration/solve-rig.js';
import { transform } from '../../shared/math/rigid.js';
import { median } from '../../shared/math/statistics.js';
import { distance } from '../../shared/math/vec3.js';
import { install } from '../../simulator/installation.js';
import { lightErrors, realFromWorld } from '../harness/against-truth.js';
import { captureOffline } from '../harness/simulated-capture.js';

export async function calibrate(installation, options = {}) {
  const capture = await captureOffline(installation);
  const { rig, report } = await solveRig(capture.devices, capture.views, options);
  return { ...capture, rig, report, found: report.problems.map(({ code, devices }) => [code, ...devices].join(' ')) };
}

export function changed(change, options = {}) {
  const installation = install({ sensor: 'kinect-v1', units: 1, ...options });
  change(installation.units.at(-1), installation);
  return installation;
}

export const trueMedianMm = (installation, rig) => median(lightErrors(installation, rig).asSensed.flat());
export const misplacedM = (installation, rig) =>
  distance(
    transform(realFromWorld(installation, rig), rig.projectors[0].worldFromProjector.translation),
    installation.units[0].projector.optics.stance.origin,
  );
