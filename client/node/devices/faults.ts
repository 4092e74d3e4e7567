import type { Lens } from '../../../shared/geometry/lens.js';
import { type DeviceFault, MAX_FAULT_LENGTH } from '../../../shared/protocol/faults.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { STILL_ADVICE } from '../drivers/freeze-watch.js';
import type { KeptProjector } from './kept-projector.js';
import type { KeptSensor } from './kept-sensor.js';

type Finding = [state: DeviceFault['state'], detail: string];

/** What has passed is still listed for this long, so that a loose cable shows. */
const MEMORY_SECONDS = 60;
/** Calibration may stretch a lens but never moves its centre. */
const SAME_CENTRE_PX = 1;

export const haveSameSize = (a: Lens, b: Lens): boolean => a.width === b.width && a.height === b.height;

function outage({ keeper: { fault } }: KeptSensor | KeptProjector, now: number): Finding[] {
  if (!fault || now - (fault.endedAt ?? now) > MEMORY_SECONDS) return [];
  return [[fault.endedAt === null ? 'down' : 'recovered', fault.message]];
}

const faultsOf = (kind: DeviceFault['kind'], device: string, findings: Finding[]): DeviceFault[] =>
  findings.map(([state, detail]) => ({ kind, device, state, detail: detail.slice(0, MAX_FAULT_LENGTH) }));

export function projectorFaults(name: string, projector: KeptProjector, now: number): DeviceFault[] {
  return faultsOf('projector', name, outage(projector, now));
}

export function sensorFaults(name: string, sensor: KeptSensor, rig: Rig | null, now: number): DeviceFault[] {
  const findings = outage(sensor, now);
  const { lastCorruption, knownInfo } = sensor;
  if (lastCorruption && now - lastCorruption.time < MEMORY_SECONDS)
    findings.push(['corrupt', `In the last, ${lastCorruption.defect}.`]);
  if (sensor.isStill && sensor.keeper.device) findings.push(['advice', STILL_ADVICE]);
  if (knownInfo?.advice) findings.push(['advice', knownInfo.advice]);
  const lens = knownInfo?.model.depthLens;
  const calibrated = rig?.sensors.find((each) => each.name === name)?.model.depthLens;
  if (lens && calibrated) {
    const hasMoved = Math.hypot(lens.cx - calibrated.cx, lens.cy - calibrated.cy) > SAME_CENTRE_PX;
    if (!haveSameSize(lens, calibrated)) findings.push(['changed', 'Its image has another size, so it tracks nobody.']);
    else if (hasMoved && !knownInfo.advice)
      findings.push(['changed', 'It was replaced, or has measured its lenses since.']);
  }
  return faultsOf('sensor', name, findings);
}
