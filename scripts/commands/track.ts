import { statSync } from 'node:fs';
import { join } from 'node:path';
import { emptyRoomOf } from '../../client/node/perception/empty-room.js';
import { Perception } from '../../client/node/perception/perception.js';
import { clearLingerers } from '../../client/node/perception/recorded-room.js';
import { SensorView } from '../../client/node/perception/sensor-view.js';
import { type DepthFolderOptions, openDepthFolder } from '../../client/node/recording/depth-folder.js';
import { requireMountingHeight, requireRoomSize } from '../../client/node/recording/depth-scale.js';
import { drawOverlay } from '../../client/node/recording/overlay.js';
import { type FrameSource, openRecording } from '../../client/node/recording/recording.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { levelSensor } from '../../server/tracking/level-sensor.js';
import { Tracker } from '../../server/tracking/tracker.js';
import type { SensorFrame } from '../../shared/devices/sensor.js';
import { InputError } from '../../shared/errors.js';
import type { Touch } from '../../shared/game/definition.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { NO_DEPTH_BIAS, type RigSensor } from '../../shared/rig/rig.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface TrackOptions extends OutputOptions, DepthFolderOptions {
  overlay?: string;
}

/** The empty room is learnt from this many frames, spread over the whole recording. */
const ROOM_FRAMES = 40;

const rounded = (point: Vec3): number[] => point.map((value) => Math.round(1000 * value) / 1000);

async function openSource(path: string, options: TrackOptions): Promise<FrameSource> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return openDepthFolder(path, options);
  const recording = await openRecording(path);
  if (recording.lostBytes > 0) say(`${path} is cut off. Its first ${recording.frameCount} frames are whole.`);
  if (!options.intrinsics) return recording;
  const [fx, fy, cx, cy] = options.intrinsics;
  const { model } = recording.info;
  return {
    ...recording,
    info: { ...recording.info, model: { ...model, depthLens: { ...model.depthLens, fx, fy, cx, cy } } },
  };
}

export async function track(path: string, options: TrackOptions): Promise<void> {
  const source = await openSource(path, options);
  const { frameCount, info } = source;
  const samples: SensorFrame[] = [];
  const wanted = Math.min(ROOM_FRAMES, frameCount);
  for (let k = 0; k < wanted; k++) samples.push(await source.frame(Math.floor((k * frameCount) / wanted)));
  const depths = samples.flatMap(({ depthMm }) => (depthMm ? [depthMm] : []));
  if (depths.length === 0) throw new InputError(`${path} has no depth frames.`);
  const room = emptyRoomOf(depths);
  requireRoomSize(room.depthMm, options.depthScale);
  const { worldFromSensor, seesFloor, isCloseCall } = levelSensor(
    info.model.depthLens,
    room.depthMm,
    depths,
    samples[0].gravity,
  );
  if (seesFloor) requireMountingHeight(worldFromSensor.translation[1], options.depthScale);
  const sensor: RigSensor = {
    name: 'recording',
    unit: 'recording',
    model: info.model,
    depthBias: NO_DEPTH_BIAS,
    worldFromSensor,
  };
  clearLingerers(new SensorView(sensor), room, depths);
  say(`${frameCount} frames, from a sensor ${worldFromSensor.translation[1].toFixed(2)} m above the floor.`);
  if (!seesFloor) say('No floor shows, so all heights are guessed. Tilt the sensor down until it sees some.');
  if (isCloseCall) say('Which way is up was a close call, so the positions may lie on their side.');

  // A reader such as `head` may stop listening.
  process.stdout.on('error', () => process.exit(0));
  const perception = new Perception(sensor, room);
  const tracker = new Tracker();
  const down = new Map<number, Touch>();
  let previousTime = Number.NEGATIVE_INFINITY;
  for (let frame = 0; frame < frameCount; frame++) {
    const { time, depthMm, infrared, skeletons } = await source.frame(frame);
    const percepts = depthMm && perception.observe({ time, depthMm, infrared, skeletons });
    if (!depthMm || !percepts) continue;
    const events = tracker.add({ sensor: sensor.name, time, ...percepts });
    for (const touch of events.touches) {
      if (touch.phase === 'up') down.delete(touch.id);
      else down.set(touch.id, touch);
    }
    // Someone who is missed is carried over one frame, and no more.
    const players = tracker.players.playersAt(time, 1.5 * (time - previousTime));
    previousTime = time;
    const touches = [...down.values()];
    const result = {
      frame,
      time,
      players: players.map(({ id, head, position, feet }) => ({
        id,
        head: rounded(head),
        position: rounded(position),
        feet: feet.map((foot) => ({ ...foot, position: rounded(foot.position) })),
      })),
      touches: touches.map(({ id, by, player, position }) => ({ id, by, player, position: rounded(position) })),
      shots: events.shots.map(({ player, position }) => ({ player, position: rounded(position) })),
      balls: events.balls.map(({ player, position, speed = 0 }) => ({
        player,
        position: rounded(position),
        speed: Math.round(100 * speed) / 100,
      })),
    };
    const notes = [
      ...result.players.map(({ id, head }) => `player ${id} at ${head.join(' ')}`),
      ...result.touches.map(({ by, position }) => `${by} at ${position.join(' ')}`),
      ...result.shots.map(({ position }) => `shot at ${position.join(' ')}`),
      ...result.balls.map(({ position, speed }) => `ball at ${position.join(' ')}, at ${speed} m/s`),
    ];
    printResult(options, result, `Frame ${frame}: ${notes.join('; ') || 'nobody'}`);
    if (options.overlay) {
      const picture = await drawOverlay(sensor, depthMm, players, [...touches, ...events.shots, ...events.balls]);
      await writeFilesAtomically({ [join(options.overlay, `${String(frame).padStart(5, '0')}.png`)]: picture });
    }
  }
  await source.close();
}
