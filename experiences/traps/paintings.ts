import { drawing, procedural } from 'roomlight/view';
import { Color, MeshBasicMaterial, type Texture } from 'three';

type Brush = CanvasRenderingContext2D;

const TURN = 2 * Math.PI;

/** Every projector must paint the same picture, so chance is a fixed function of a counter. */
let draws = 0;
const chance = (): number => Math.abs(Math.sin(++draws * 127.1) * 43758.5453) % 1;

function fill(brush: Brush, color: string, trace: () => void): void {
  brush.fillStyle = color;
  brush.beginPath();
  trace();
  brush.fill();
}

/** A weathered block, lit from above. */
function stone(
  brush: Brush,
  x: number,
  y: number,
  width: number,
  height: number,
  hue: number,
  lightness: number,
): void {
  const shade = (change: number): string => `hsl(${hue} 62% ${lightness + change}%)`;
  fill(brush, shade(-14), () => brush.roundRect(x + 3, y + 3, width - 6, height - 6, 10));
  fill(brush, shade(9), () => brush.roundRect(x + 3, y + 3, width - 10, height - 12, 10));
  fill(brush, shade(0), () => brush.roundRect(x + 8, y + 8, width - 15, height - 17, 8));
  for (let pit = 0; pit < (width * height) / 1300; pit++)
    fill(brush, shade(pit % 2 ? 3 : -4), () =>
      brush.ellipse(
        x + 22 + (width - 44) * chance(),
        y + 16 + (height - 36) * chance(),
        4 + 11 * chance(),
        2 + 4 * chance(),
        0,
        0,
        TURN,
      ),
    );
}

function leaves(brush: Brush, x: number, y: number, count: number, spread: number): void {
  for (let leaf = 0; leaf < count; leaf++)
    fill(brush, ['#2f7d32', '#4fa63c', '#79c245'][leaf % 3], () =>
      brush.ellipse(x + spread * (chance() - 0.5), y + spread * (chance() - 0.5), 13, 7, TURN * chance(), 0, TURN),
    );
}

/** 3 m of temple wall, with a carved band at hip height and creepers from above. */
const masonry = drawing(
  1024,
  (brush, side) => {
    fill(brush, '#24160c', () => brush.rect(0, 0, side, side));
    for (let row = 0; row < 10; row++)
      for (let block = 0; block < 5; block++) {
        const [x, hue, lightness] = [(block - (row % 2) / 2) * 204.8, 28 + 10 * chance(), 58 + 12 * chance()];
        for (const wrap of x < 0 ? [0, side] : [0]) stone(brush, x + wrap, row * 102.4, 204.8, 102.4, hue, lightness);
      }
    fill(brush, '#12907a', () => brush.rect(0, 720, side, 96));
    Object.assign(brush, { strokeStyle: '#ffd257', lineWidth: 9 });
    for (let x = 0; x < side; x += 128)
      brush.stroke(new Path2D(`M${x} 724h128M${x} 812h128M${x} 794h24v-52h80v34h-32v-14h-22v32h78`));
    for (const [x, length] of [
      [90, 520],
      [150, 400],
      [470, 440],
      [790, 600],
      [850, 420],
    ])
      for (let y = 0; y < length; y += 14) leaves(brush, x + 14 * Math.sin(y / 45 + x), y, 2, 34 * (1.2 - y / length));
    for (const x of [60, 330, 390, 700, 940]) leaves(brush, x, 1005, 22, 64);
  },
  { tile: 3 },
);

const paving = (tile: number, hue: number): Texture =>
  drawing(
    512,
    (brush, side) => {
      fill(brush, '#1b1a0e', () => brush.rect(0, 0, side, side));
      for (const [x, y, width, height] of [
        [0, 0, 2, 1],
        [2, 0, 1, 1],
        [3, 0, 1, 2],
        [0, 1, 1, 2],
        [1, 1, 2, 2],
        [3, 2, 1, 1],
        [0, 3, 1, 1],
        [1, 3, 1, 1],
        [2, 3, 2, 1],
      ])
        stone(brush, 128 * x, 128 * y, 128 * width, 128 * height, hue + 10 * chance(), 52 + 10 * chance());
      for (const [x, y] of [
        [128, 384],
        [384, 128],
      ])
        leaves(brush, x, y, 7, 34);
    },
    { tile },
  );

/** The firelight on all the stone. It is changed in each frame. */
export const firelight = new Color();
const lit = (map: Texture): MeshBasicMaterial => Object.assign(new MeshBasicMaterial({ map }), { color: firelight });
export const looks = { wall: lit(masonry), floor: lit(paving(1.8, 30)), all: lit(paving(0.8, 75)) };

export const glow = drawing(128, (brush) => {
  const shade = brush.createRadialGradient(64, 64, 0, 64, 64, 64);
  for (const [at, color] of [
    [0, '#ffffffff'],
    [0.35, '#ffffff80'],
    [1, '#ffffff00'],
  ] as const)
    shade.addColorStop(at, color);
  Object.assign(brush, { fillStyle: shade }).fillRect(0, 0, 128, 128);
});

export const rays = drawing(256, (brush) => {
  const shade = brush.createRadialGradient(128, 128, 20, 128, 128, 128);
  shade.addColorStop(0, '#ffffffff');
  shade.addColorStop(1, '#ffffff00');
  brush.fillStyle = shade;
  for (let ray = 0; ray < 10; ray++) {
    brush.moveTo(128, 128);
    brush.arc(128, 128, 128, (ray * TURN) / 10, ((ray + 0.5) * TURN) / 10);
  }
  brush.fill();
});

export const slab = drawing(128, (brush) => {
  fill(brush, '#0d0503', () => brush.roundRect(0, 0, 128, 128, 14));
  fill(brush, '#4a1c14', () => brush.roundRect(7, 7, 114, 114, 10));
});

export const skull = drawing(256, (brush) => {
  Object.assign(brush, { strokeStyle: 'white', lineWidth: 12 }).strokeRect(26, 26, 204, 204);
  fill(brush, 'white', () => brush.ellipse(128, 112, 64, 58, 0, 0, TURN));
  for (const x of [92, 118, 144]) fill(brush, 'white', () => brush.roundRect(x, 150, 20, 52, 6));
  brush.globalCompositeOperation = 'destination-out';
  for (const x of [102, 154]) fill(brush, 'white', () => brush.arc(x, 114, 18, 0, TURN));
  brush.fill(new Path2D('M128 132l11 22h-22z'));
});

export const crosshair = drawing(256, (brush) => {
  Object.assign(brush, { strokeStyle: 'white', lineWidth: 16, fillStyle: '#ffffff40' }).arc(128, 128, 104, 0, TURN);
  brush.fill();
  brush.stroke();
  brush.stroke(new Path2D('M128 0v64M128 256v-64M0 128h64M256 128h-64'));
});

const icon = (path: string): Texture =>
  drawing(64, (brush) => Object.assign(brush, { fillStyle: 'white' }).fill(new Path2D(path)));
export const heart = icon('M32 60C-22 22 16 -12 32 18C48 -12 86 22 32 60z');
export const gemIcon = icon('M16 8h32l14 18L32 60L2 26z');

export const tablet = drawing([512, 320], (brush) => {
  fill(brush, '#d9a441', () => brush.roundRect(0, 0, 512, 320, 26));
  fill(brush, '#0c2b27', () => brush.roundRect(12, 12, 488, 296, 18));
  fill(brush, '#14574c', () => brush.roundRect(12, 12, 488, 78, [18, 18, 0, 0]));
});

export const flame = procedural(`
  float sway = noise(vec2(4.0 * uv.x + 9.0 * point.x + 9.0 * point.z, 4.0 * uv.y - 5.0 * time)) - 0.5;
  vec2 from = vec2((uv.x - 0.5 + 0.35 * sway * uv.y) * (2.4 + 4.0 * uv.y * uv.y), (uv.y - 0.22) * (uv.y < 0.22 ? 4.5 : 1.35));
  float heat = 1.0 - length(from);
  return vec4(mix(vec3(1.0, 0.16, 0.01), vec3(1.0, 0.9, 0.4), smoothstep(0.15, 0.6, heat)), smoothstep(0.0, 0.12, heat));`);
