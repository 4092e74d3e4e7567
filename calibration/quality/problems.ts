import type { Problem } from '../../shared/rig/report.js';

const REMEDIES = {
  'no-depth':
    'Check that nothing covers the sensor, that it has its own power supply, and that the room is within its range.',
  'projector-unseen':
    'Take off the lens cap, check that the projector is on and shows this computer, and aim a sensor at its picture.',
  'sensor-sees-no-light': 'Aim the sensor at a projected picture, and check that nothing covers its colour camera.',
  overexposed:
    'Lower the projector’s brightness, or even out the room’s light, so that the camera exposes for the picture.',
  'flat-scene':
    'Put something large in the beam, such as a chair or a big box half a metre from the wall, or aim into a corner. It can go once the lens is known.',
  'lens-assumed':
    'Nothing, unless the zoom or lens shift was changed. Then put a chair or a big box in the beam and calibrate again.',
  'lens-uncertain':
    'Put something large in the beam, such as a chair or a big box half a metre from the wall, and calibrate again.',
  'edges-uncertain':
    'Stand a few things with clear outlines across the picture, such as chairs or boxes half a metre from the wall, and calibrate again. They can go afterwards, if you scan the room again.',
  'scene-changed':
    'Leave the furniture where it is and keep people out from the scan to the last stripe, and calibrate again. In the RoomAlive Toolkit, run Acquire again.',
  'not-converged':
    'Put something large in the beam, such as a chair or a big box, cover mirrors and screens, and calibrate again.',
  'up-uncertain':
    'Look at the room in the console. If it lies on its side, tap the real floor there, or run "roomlight level".',
  'wrong-size':
    'Name the XML file that was saved with these images, or correct the projector’s width and height in it.',
  'room-mismatch':
    'Undo the import, or run "roomlight rollback". Or rescan, which builds the room from what the sensors see.',
  mirrored:
    'Switch off rear projection in the projector’s menu (ceiling mode is fine), and any mirroring in the sensor’s driver.',
  'no-fit':
    'Keep people out of the room, cover mirrors and screens, dim the lights, and make sure that nothing moves during the capture.',
  'no-overlap': 'Turn the unit until about a tenth of its picture overlaps a neighbour’s, where both sensors see it.',
  'weak-overlap': 'Turn the units towards each other until about a tenth of their pictures overlap.',
  'high-error':
    'Focus the projector, switch off its keystone correction, dim the lights, let the sensor warm up for half an hour, and calibrate again.',
  'uneven-error':
    'Switch off keystone and corner correction, and check that part of the picture for glass, gloss or things that moved.',
  'views-disagree':
    'Cover mirrors and glossy screens, tighten both mounts, and keep the room still during the capture.',
  'double-image': 'Tighten the mounts, let the sensors warm up for half an hour, and calibrate again.',
  'many-outliers': 'Cover mirrors, glass and glossy screens in the beam, and keep people out of the room.',
  stretched:
    'Set the computer’s output to the projector’s native resolution, and the projector’s aspect ratio to native.',
  'low-coverage':
    'Aim a sensor so that it sees the whole picture, and keep the picture off windows and black surfaces.',
  'display-changed': 'Restore the display’s resolution and scaling, or calibrate again.',
  'displays-swapped':
    'Nothing: calibration followed the physical projectors. Fix the order of the outputs to keep it from recurring.',
  'capture-disturbed': 'Keep people and pets out of the room, and calibrate again.',
  'too-much-light': 'Dim the lights and close the blinds, or move the projector nearer.',
  'off-centre': 'Turn the sensor towards that edge, until the picture is in the middle of its image.',
  'furniture-moved': 'Scan the room again while nobody is in it. Tags stay where they are.',
  'tags-adrift': 'Look at each tag in the console, and put it back on its thing.',
  'unit-bumped': 'Tighten its mount, and calibrate that unit again.',
} as const;

export type ProblemCode = keyof typeof REMEDIES;
export const PROBLEM_CODES = Object.keys(REMEDIES) as ProblemCode[];

export function problem(code: ProblemCode, severity: Problem['severity'], devices: string[], message: string): Problem {
  return { code, severity, devices: [...new Set(devices)], message, remedy: REMEDIES[code] };
}
