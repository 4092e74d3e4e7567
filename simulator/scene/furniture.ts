import type { Vector } from '../vectors.js';
import type { Material, Role, Solid } from './solids.js';

const matte = (red: number, green: number, blue: number, infrared = 0.6): Material => ({
  albedo: [red, green, blue],
  infrared,
});

export const MATERIALS = {
  plaster: matte(0.78, 0.76, 0.72, 0.75),
  paintedWood: matte(0.82, 0.82, 0.8, 0.8),
  paleFloor: matte(0.56, 0.45, 0.33),
  oak: matte(0.5, 0.34, 0.19),
  rug: matte(0.62, 0.63, 0.62),
  linen: matte(0.6, 0.62, 0.66),
  blueCloth: matte(0.3, 0.42, 0.55, 0.5),
  ochreCloth: matte(0.72, 0.5, 0.18),
  clay: matte(0.55, 0.24, 0.14),
  leaves: matte(0.12, 0.3, 0.1),
  cardboard: matte(0.45, 0.32, 0.18),
  /** It shows stripes faintly, and gives no depth. */
  blackCloth: matte(0.07, 0.07, 0.08, 0.03),
  /** It shows stripes well, and gives depth only head-on. */
  whiteboard: { albedo: [0.85, 0.85, 0.85], infrared: 0.7, glossy: true },
  screen: { albedo: [0.025, 0.025, 0.03], infrared: 0.04, glossy: true },
} satisfies Record<string, Material>;

/** A box by the middle of its underside. */
export function box([x, y, z]: Vector, size: Vector, material: Material, role: Role = 'other'): Solid {
  return { shape: 'box', centre: [x, y + size[1] / 2, z], size, yaw: 0, material, role };
}

export function cylinder(
  base: Vector,
  diameter: number,
  height: number,
  material: Material,
  role: Role = 'other',
): Solid {
  return { ...box(base, [diameter, height, diameter], material, role), shape: 'cylinder' };
}

/** Puts a piece, built around the origin with its front towards +Z, at (x, z). */
export function placed(piece: Solid[], x: number, z: number, yaw = 0): Solid[] {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return piece.map((solid) => {
    const [px, py, pz] = solid.centre;
    return { ...solid, centre: [x + cos * px + sin * pz, py, z + cos * pz - sin * px], yaw: solid.yaw + yaw };
  });
}

const WALL_THICKNESS = 0.1;

/** Floor, ceiling and walls. Seen from above with -Z at the top, the footprint runs clockwise. */
export function shell(footprint: [number, number][], height: number): Solid[] {
  const [xs, zs] = [0, 1].map((axis) => footprint.map((corner) => corner[axis]));
  const [minX, maxX, minZ, maxZ] = [Math.min(...xs), Math.max(...xs), Math.min(...zs), Math.max(...zs)];
  const slab = (y: number, material: Material, role: Role): Solid =>
    box([(minX + maxX) / 2, y, (minZ + maxZ) / 2], [maxX - minX, WALL_THICKNESS, maxZ - minZ], material, role);
  const walls = footprint.flatMap(([x0, z0], i) => {
    const [x1, z1] = footprint[(i + 1) % footprint.length];
    const wall = box(
      [0, 0, -WALL_THICKNESS / 2],
      [Math.hypot(x1 - x0, z1 - z0), height, WALL_THICKNESS],
      MATERIALS.plaster,
      'wall',
    );
    return placed([wall], (x0 + x1) / 2, (z0 + z1) / 2, Math.atan2(z0 - z1, x1 - x0));
  });
  return [slab(-WALL_THICKNESS, MATERIALS.paleFloor, 'floor'), slab(height, MATERIALS.plaster, 'ceiling'), ...walls];
}

export function sofa(width: number, cloth: Material): Solid[] {
  const arm = (side: number): Solid => box([(side * (width - 0.16)) / 2, 0.08, 0], [0.16, 0.52, 0.86], cloth);
  return [
    box([0, 0.08, 0.1], [width - 0.32, 0.36, 0.66], cloth, 'seat'),
    box([0, 0.08, -0.33], [width - 0.32, 0.76, 0.2], cloth),
    arm(-1),
    arm(1),
    ...legs(width, 0.86, 0.08),
  ];
}

function legs(width: number, depth: number, height: number): Solid[] {
  return [-1, 1].flatMap((x) =>
    [-1, 1].map((z) => cylinder([x * (width / 2 - 0.07), 0, z * (depth / 2 - 0.07)], 0.045, height, MATERIALS.oak)),
  );
}

export function table(width: number, height: number, depth: number, top: Material = MATERIALS.paintedWood): Solid[] {
  return [box([0, height - 0.04, 0], [width, 0.04, depth], top, 'table'), ...legs(width, depth, height - 0.04)];
}

export function cabinet(width: number, height: number, depth: number): Solid[] {
  return [
    box([0, 0.1, 0], [width, height - 0.1, depth], MATERIALS.paintedWood, height < 1.2 ? 'table' : 'other'),
    ...legs(width, depth, 0.1),
  ];
}

export function television(standHeight: number): Solid[] {
  return [
    box([0, standHeight, 0], [0.2, 0.06, 0.12], MATERIALS.screen),
    box([0, standHeight + 0.06, 0], [0.74, 0.43, 0.04], MATERIALS.screen),
  ];
}

export function bookcase(width: number, height: number): Solid[] {
  const DEPTH = 0.3;
  const shelves = Math.round(height / 0.38);
  const spacing = (height - 0.03) / shelves;
  const covers = [MATERIALS.clay, MATERIALS.blueCloth, MATERIALS.ochreCloth, MATERIALS.linen];
  return [
    ...[-1, 1].map((side) => box([(side * (width - 0.03)) / 2, 0, 0], [0.03, height, DEPTH], MATERIALS.paintedWood)),
    ...Array.from({ length: shelves + 1 }, (_, level) =>
      box([0, level * spacing, 0], [width - 0.06, 0.03, DEPTH], MATERIALS.paintedWood),
    ),
    ...Array.from({ length: shelves }, (_, level) => {
      return box(
        [(level % 2 ? 0.2 : -0.2) * width, level * spacing + 0.03, 0],
        [0.42 * width, 0.2 + 0.03 * (level % 3), 0.2],
        covers[level % covers.length],
      );
    }),
  ];
}

export function plant(): Solid[] {
  const tiers = [0.46, 0.36, 0.24, 0.12].map((diameter, tier) =>
    cylinder([0, 0.5 + 0.17 * tier, 0], diameter, 0.17, MATERIALS.leaves),
  );
  return [cylinder([0, 0, 0], 0.3, 0.3, MATERIALS.clay), cylinder([0, 0.3, 0], 0.04, 0.2, MATERIALS.oak), ...tiers];
}

export function floorLamp(): Solid[] {
  return [
    cylinder([0, 0, 0], 0.26, 0.025, MATERIALS.oak),
    cylinder([0, 0.025, 0], 0.03, 1.3, MATERIALS.oak),
    cylinder([0, 1.325, 0], 0.32, 0.26, MATERIALS.paintedWood),
  ];
}

export function bed(width: number): Solid[] {
  return [
    box([0, 0, 0.03], [width, 0.5, 1.94], MATERIALS.linen, 'seat'),
    box([0, 0, -0.97], [width, 0.95, 0.06], MATERIALS.oak),
    box([0, 0.5, -0.7], [0.6 * width, 0.1, 0.36], MATERIALS.paintedWood),
  ];
}

export function chair(cloth: Material): Solid[] {
  return [
    box([0, 0.42, 0], [0.42, 0.04, 0.42], cloth),
    box([0, 0.46, -0.2], [0.42, 0.42, 0.03], cloth),
    ...legs(0.46, 0.46, 0.42),
  ];
}

/** Things that people leave about, on a top at height `y`. They fill a square of 30 cm. */
export function oddments(y: number): Solid[] {
  return [
    ...placed([box([0, y, 0], [0.21, 0.07, 0.15], MATERIALS.blueCloth)], -0.04, 0.05, 0.4),
    cylinder([0.1, y, -0.09], 0.08, 0.24, MATERIALS.whiteboard),
    cylinder([-0.08, y, -0.11], 0.08, 0.1, MATERIALS.clay),
  ];
}

/** A carton with a black bag on it. */
export function luggage(): Solid[] {
  return [
    box([0, 0, 0], [0.34, 0.3, 0.26], MATERIALS.cardboard),
    ...placed([box([0, 0.3, 0], [0.3, 0.22, 0.16], MATERIALS.blackCloth)], 0, 0, 0.3),
  ];
}

/** A shelf with a box and oddments on it, for a wall at z = 0. */
export function wallShelf(y: number): Solid[] {
  return [
    box([0, y - 0.03, 0.15], [0.9, 0.03, 0.3], MATERIALS.oak),
    box([-0.25, y, 0.16], [0.26, 0.3, 0.24], MATERIALS.ochreCloth),
    ...placed(oddments(y), 0.2, 0.16),
  ];
}
