import sharp from 'sharp';
import type { Hit, PlayerBody } from '../../../shared/game/definition.js';
import { project } from '../../../shared/geometry/lens.js';
import { invert, transform } from '../../../shared/math/rigid.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { RigSensor } from '../../../shared/rig/rig.js';

const BLACK_AT_MM = 8000;
const RADII_M = { head: 0.12, foot: 0.11, hit: 0.06 };
const HIT_COLORS = { touch: '#ff3b30', stomp: '#ffcc00', shot: '#ff2dff', ball: '#ff8800' };

/** A PNG of a depth frame, with a numbered ring on each head and a ring on each foot, touch, stomp, shot and ball. */
export function drawOverlay(
  sensor: RigSensor,
  depthMm: Uint16Array,
  players: PlayerBody[],
  hits: Hit<'ball'>[],
): Promise<Buffer> {
  const lens = sensor.model.depthLens;
  const { width, height } = lens;
  const ring = (point: Vec3, metres: number, color: string, label = ''): string => {
    const local = transform(invert(sensor.worldFromSensor), point);
    const pixel = project(lens, local);
    if (!pixel) return '';
    const [x, y, radius] = [...pixel, (metres * lens.fx) / local[2]];
    const text = `<text x="${x + radius + 3}" y="${y + 8}" font-size="24" font-family="sans-serif" fill="${color}">${label}</text>`;
    return `<circle cx="${x}" cy="${y}" r="${radius}" fill="none" stroke="${color}" stroke-width="3"/>${text}`;
  };
  const rings = [
    ...players.map(({ id, head }) => ring(head, RADII_M.head, '#00e05a', String(id))),
    ...players.flatMap(({ feet }) => feet.map(({ position }) => ring(position, RADII_M.foot, '#2d9bff'))),
    ...hits.map(({ by, position }) => ring(position, RADII_M.hit, HIT_COLORS[by])),
  ];
  const grey = new Uint8Array(depthMm.map((mm) => mm && Math.max(20, 255 * (1 - mm / BLACK_AT_MM))));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${rings.join('')}</svg>`;
  return sharp(grey, { raw: { width, height, channels: 1 } })
    .toColourspace('srgb')
    .composite([{ input: Buffer.from(svg) }])
    .png()
    .toBuffer();
}
