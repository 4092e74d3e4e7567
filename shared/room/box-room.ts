import { add, cross, dot, scale, type Vec2, type Vec3 } from '../math/vec3.js';
import { type Room, type Surface, surfaceToWorld, worldToSurface } from './room.js';

/** An empty room with a floor and four walls, centred on the origin. */
export function boxRoom([width, height, depth]: Vec3): Room {
  const rectangle = (id: string, normal: Vec3, uAxis: Vec3, centre: Vec3, [across, along]: Vec2): Surface => {
    const frame = { normal, uAxis, offset: dot(normal, centre) };
    const [u, v] = worldToSurface(frame, centre);
    const ring = [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([x, y]): Vec2 => [u + (x * across) / 2, v + (y * along) / 2]);
    const isFloor = normal[1] > 0;
    return {
      id,
      label: isFloor ? 'floor' : 'wall',
      orientation: isFloor ? 'horizontal' : 'vertical',
      ...frame,
      areaM2: across * along,
      outline: [ring],
    };
  };
  const inwards: Vec3[] = [
    [0, 0, 1],
    [-1, 0, 0],
    [0, 0, -1],
    [1, 0, 0],
  ];
  const surfaces = [
    rectangle('floor-1', [0, 1, 0], [1, 0, 0], [0, 0, 0], [width, depth]),
    ...inwards.map((normal, i) => {
      const [span, reach] = i % 2 === 0 ? [width, depth] : [depth, width];
      return rectangle(
        `wall-${i + 1}`,
        normal,
        cross([0, 1, 0], normal),
        add(scale(normal, -reach / 2), [0, height / 2, 0]),
        [span, height],
      );
    }),
  ];
  const positions = Float32Array.from(
    surfaces.flatMap((surface) => surface.outline[0].flatMap((uv) => surfaceToWorld(surface, uv))),
  );
  const indices = Uint32Array.from(surfaces.flatMap((_, i) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * i + corner)));
  return {
    surfaces,
    mesh: {
      positions,
      indices,
      colors: new Uint8Array(positions.length).fill(200),
      surfaceOfTriangle: Int32Array.from(surfaces.flatMap((_, i) => [i, i])),
    },
  };
}
