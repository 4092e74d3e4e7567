import { drawing, procedural } from 'roomlight/view';
import { Color, type ShaderMaterial, type Texture, Vector3 } from 'three';

type Brush = CanvasRenderingContext2D;

function outlined(brush: Brush, path: string, fillStyle: string, strokeStyle: string, lineWidth: number): void {
  const shape = new Path2D(path);
  Object.assign(brush, { fillStyle, strokeStyle, lineWidth, lineJoin: 'round' }).fill(shape);
  brush.stroke(shape);
}

/** Red is the plates' shade and green is the lit seams, so that the shader can colour both. */
const deck = drawing(
  256,
  (brush) => {
    brush.fillStyle = '#00ff00';
    brush.fillRect(0, 0, 256, 256);
    for (const [x, y] of [
      [0, 0],
      [128, 0],
      [0, 128],
      [128, 128],
    ]) {
      brush.setTransform(1, 0, 0, 1, x, y);
      outlined(brush, 'M14 5H114L123 14V114L114 123H14L5 114V14z', x === y ? '#900000' : '#600000', '#200000', 5);
      if (x === y) outlined(brush, 'M40 40H88V88H40z', '#700000', '#c02000', 3);
    }
  },
  { tile: 1, linear: true },
);

const bulkhead = drawing(
  512,
  (brush) => {
    brush.fillStyle = '#180000';
    brush.fillRect(0, 0, 512, 512);
    for (const x of [0, 256]) {
      brush.setTransform(1, 0, 0, 1, x, 0);
      outlined(brush, 'M14 14H242V250L212 290H44L14 250z', x ? '#700000' : '#900000', '#c00000', 4);
      outlined(brush, 'M14 340H242V470H14z', '#680000', '#a00000', 4);
      brush.fillStyle = '#180000';
      for (let slot = 0; slot < 5; slot++)
        brush.fillRect(x ? 50 + 34 * slot : 50, x ? 370 : 366 + 17 * slot, x ? 16 : 156, x ? 72 : 8);
      brush.fillStyle = '#00ff00';
      brush.fillRect(0, 310, 256, 9);
      brush.fillRect(0, 492, 256, 12);
      for (let lamp = 0; lamp < 3; lamp++) brush.fillRect(40 + 22 * lamp, 230, 13, 13);
    }
  },
  { tile: 1, linear: true },
);

/** Shared by every surface, and changed in each frame. */
export const arena = { heroAt: new Vector3(), neon: new Color() };

/** The plates are brighter around the hero, which makes it easy to find. */
const plating = (map: Texture, sizeM: number, plate: string): ShaderMaterial =>
  procedural(
    `vec2 paint = texture2D(map, uv / sizeM).rg;
     float gap = distance(point, heroAt);
     float near = exp(-1.6 * gap * gap);
     float pulse = 0.5 + 0.5 * sin(2.2 * gap - 2.5 * time);
     return plate * paint.r * (1.25 + 0.6 * near) + neon * paint.g * (0.6 + 0.4 * pulse);`,
    { map, sizeM, plate, ...arena },
  );

export const looks = {
  floor: plating(deck, 1, '#6f92ff'),
  wall: plating(bulkhead, 2, '#8fa6ff'),
  all: plating(deck, 0.5, '#b08cff'),
};

function radial(stops: [number, string][]): Texture {
  return drawing(128, (brush) => {
    const shade = brush.createRadialGradient(64, 64, 0, 64, 64, 64);
    for (const stop of stops) shade.addColorStop(...stop);
    brush.fillStyle = shade;
    brush.fillRect(0, 0, 128, 128);
  });
}

export const glow = radial([
  [0, '#ffffffff'],
  [0.35, '#ffffff90'],
  [1, '#ffffff00'],
]);
export const halo = radial([
  [0, '#ffffff18'],
  [0.7, '#ffffff38'],
  [0.8, '#ffffffff'],
  [0.9, '#ffffffff'],
  [1, '#ffffff00'],
]);

export const vortex = drawing(128, (brush) => {
  Object.assign(brush, { strokeStyle: 'white', lineWidth: 9, lineCap: 'round' });
  for (let arc = 0; arc < 9; arc++) {
    brush.beginPath();
    brush.arc(64, 64, 20 + 18 * (arc % 3), 0.7 * arc, 0.7 * arc + 1.3);
    brush.stroke();
  }
});

export const screen = drawing([512, 320], (brush) => {
  outlined(brush, 'M40 8H472L504 40V280L472 312H40L8 280V40z', '#050b24', '#3ff3ff', 10);
  brush.fillStyle = '#12306b';
  brush.fillRect(30, 26, 452, 58);
});
