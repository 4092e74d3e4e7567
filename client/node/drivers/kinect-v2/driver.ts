import { registeredToDepth } from '../../../../shared/devices/color-mapping.js';
import {
  checkStreams,
  type DriverOptions,
  type Sensor,
  type SensorInfo,
  type SensorModel,
  type Stream,
  wantsPictures,
} from '../../../../shared/devices/sensor.js';
import { messageOf } from '../../../../shared/errors.js';
import { NewestFrame } from '../newest-frame.js';
import { TYPICAL_DEPTH_LENS } from './depth-lens.js';
import { convertFrame, trackedJoints } from './frames.js';
import { readLenses, writeLenses } from './lens-file.js';
import { LensSurvey } from './lens-survey.js';
import { COLOR_SIZE, FRAME_TYPES, loadKinect2, type MultiSourceFrame } from './package.js';

const UNMEASURED_ADVICE =
  'Its lenses are not measured yet. Walk from edge to edge of its view, near and far, until this notice goes.';

function infoOf(measured: SensorModel | null): SensorInfo {
  return {
    product: 'Kinect v2',
    model: measured ?? registeredToDepth(TYPICAL_DEPTH_LENS),
    streams: ['depth', 'color', 'luma', 'infrared'],
    exclusive: [],
    latency: 0.07,
    advice: measured ? undefined : UNMEASURED_ADVICE,
  };
}

/** Colour is opened only when it is wanted, because in dim light it halves the rate of every stream. */
function frameTypesFor(streams: Stream[], { color }: SensorModel): number {
  const picture = color?.lens.width === COLOR_SIZE.width ? FRAME_TYPES.color : FRAME_TYPES.depthColor;
  return FRAME_TYPES.rawDepth | FRAME_TYPES.infrared | FRAME_TYPES.body | (wantsPictures(streams) ? picture : 0);
}

/**
 * The argument is the file that keeps its lenses. Its reader is never closed: the package frees a reader that its own
 * thread may still use, and its `close` never returns. Ending the process does both jobs safely.
 */
export default async function openKinectV2({ clock, argument: lensFile }: DriverOptions): Promise<Sensor> {
  const kinect = loadKinect2();
  if (!kinect.open()) throw new Error('The Kinect v2 did not open. Is the Kinect Monitor service running?');
  let measured = await readLenses(lensFile);
  let info = infoOf(measured);
  const survey = new LensSurvey(measured);
  const frames = new NewestFrame();
  let streams: Stream[] = [];
  let openTypes = 0;

  kinect.on('multiSourceFrame', (frame: MultiSourceFrame) => {
    const time = clock.now();
    for (const joints of trackedJoints(frame.body)) survey.add(joints);
    frames.offer(() => convertFrame(frame, time, streams));
  });

  return {
    get info() {
      return info;
    },
    async start(wanted) {
      checkStreams(info, wanted);
      const frameTypes = frameTypesFor(wanted, info.model);
      if (openTypes && openTypes !== frameTypes)
        throw new Error('The Kinect v2 needs a new process for these streams.');
      if (!openTypes && !kinect.openMultiSourceReader({ frameTypes, includeJointFloorData: true }))
        throw new Error('The Kinect v2 would not start its streams.');
      openTypes = frameTypes;
      streams = wanted;
      frames.start();
    },
    async read() {
      if (survey.model !== measured) {
        measured = survey.model;
        // The next process must find the same lenses, so unsaved ones are not used.
        const next = await writeLenses(lensFile, measured).then(
          () => infoOf(measured),
          (error: unknown) => ({ ...info, advice: `Its lenses cannot be saved: ${messageOf(error)}` }),
        );
        // A capture keeps the lenses that it began with, and a new process follows it.
        if (!wantsPictures(streams)) info = next;
      }
      return frames.read();
    },
    close: async () => frames.stop(),
  };
}
