import { drawing, procedural } from 'roomlight/view';
import { Color, type ShaderMaterial, type Texture, Vector3 } from 'three';
import { CANDLES } from './rules.js';

type Brush = CanvasRenderingContext2D;

const TURN = 2 * Math.PI;

/** Every projector must paint the same picture, so chance is a fixed function of a counter. */
let draws = 0;
const chance = (): number => Math.abs(Math.sin(++draws * 127.1) * 43758.5453) % 1;

const fill = (brush: Brush, fillStyle: string | CanvasGradient, path: string): void =>
  Object.assign(brush, { fillStyle }).fill(new Path2D(path));
const stroke = (brush: Brush, strokeStyle: string, lineWidth: number, path: string): void =>
  Object.assign(brush, { strokeStyle, lineWidth, lineJoin: 'round' }).stroke(new Path2D(path));
const box = (x: number, y: number, width: number, height: number): string => `M${x} ${y}h${width}v${height}h${-width}z`;
const circle = (x: number, y: number, radius: number): string =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 1 0 0.01z`;

function star(x: number, y: number, points: number, outer: number, inner: number): string {
  const corners = Array.from({ length: 2 * points }, (_, i) => {
    const [angle, radius] = [(Math.PI * i) / points, i % 2 ? inner : outer];
    return `${x + radius * Math.sin(angle)} ${y - radius * Math.cos(angle)}`;
  });
  return `M${corners.join('L')}z`;
}

function grain(brush: Brush, x: number, y: number, width: number, height: number, lightness: number): void {
  fill(brush, `hsl(27 62% ${lightness}%)`, box(x, y, width, height));
  for (let i = 0; i < width / 9; i++)
    fill(brush, '#00000016', box(x + (width - 3) * chance(), y + 0.5 * height * chance(), 3, 0.5 * height));
}

/** 3 m of starry wallpaper over oak panels. */
const panelling = drawing(
  1024,
  (brush, side) => {
    fill(brush, '#8f74e6', box(0, 0, side, side));
    for (let x = 0; x < side; x += 128) {
      fill(brush, '#7d63d6', box(x + 32, 0, 64, side));
      for (let y = 40; y < 740; y += 128) {
        fill(brush, '#f0e2ff', star(x + 64, y, 4, 20, 6));
        for (const dx of [0, 128]) fill(brush, '#c9b6ff', star(x + dx, y + 64, 4, 10, 4));
      }
    }
    grain(brush, 0, 760, side, 264, 46);
    for (let x = 0; x < side; x += side / 6) {
      grain(brush, x + 22, 806, 127, 160, 55);
      stroke(brush, '#2c170b', 6, `M${x + 22} 966v-160h127`);
      stroke(brush, '#f0b878', 4, `M${x + 22} 966h127v-160`);
    }
    for (const [y, height, color] of [
      [752, 8, '#ffd470'],
      [760, 18, '#cf8444'],
      [778, 6, '#2c170b'],
      [992, 32, '#8a4c22'],
    ] as const)
      fill(brush, color, box(0, y, side, height));
  },
  { tile: 1 },
);

const boards = drawing(
  512,
  (brush, side) => {
    fill(brush, '#1e0f07', box(0, 0, side, side));
    for (let x = 0; x < side; x += 64) {
      const [joint, shades] = [256 * chance(), [50 + 11 * chance(), 50 + 11 * chance()]];
      for (const piece of [0, 1, 2]) grain(brush, x + 2, joint + 256 * (piece - 1) + 2, 60, 252, shades[piece % 2]);
    }
  },
  { tile: 1 },
);

const velvet = drawing(
  128,
  (brush) => {
    fill(brush, '#e04a72', box(0, 0, 128, 128));
    stroke(brush, '#ac2c52', 8, 'M0 0L128 128M128 0L0 128');
    for (const [x, y] of [
      [64, 64],
      [0, 0],
      [128, 0],
      [0, 128],
      [128, 128],
    ])
      fill(brush, '#d0a04c', circle(x, y, 7));
  },
  { tile: 1 },
);

/** The light on the room, which changes in each frame. `flames` has each candle's strength. */
export const lighting = {
  ambient: new Color(),
  flames: new Vector3(),
  candles: Array.from({ length: CANDLES }, () => new Vector3()),
};

const candlelit = (map: Texture, sizeM: number): ShaderMaterial =>
  procedural(
    `vec3 gaps = vec3(distance(point, first), distance(point, second), distance(point, third));
     float near = dot(flames, 1.0 / (1.0 + 2.5 * gaps * gaps));
     return texture2D(map, uv / sizeM).rgb * (ambient + near * vec3(0.9, 0.6, 0.2));`,
    {
      map,
      sizeM,
      ambient: lighting.ambient,
      flames: lighting.flames,
      first: lighting.candles[0],
      second: lighting.candles[1],
      third: lighting.candles[2],
    },
  );
export const looks = {
  wall: candlelit(panelling, 3),
  floor: candlelit(boards, 1.6),
  table: candlelit(boards, 0.7),
  all: candlelit(velvet, 0.25),
};

const icon = (path: string): Texture => drawing(128, (brush) => fill(brush, 'white', path));

/** Each differs in both shape and colour. */
export const GLYPHS = [
  { color: '#ffd23a', picture: icon(`${star(64, 64, 10, 62, 36)}`) },
  { color: '#7fd8ff', picture: icon('M84 10A56 56 0 1 0 114 90A48 48 0 0 1 84 10z') },
  { color: '#ff6a8a', picture: icon('M78 2L22 72h34L46 126L106 50H70z') },
  { color: '#6cf07a', picture: icon('M64 4L104 58H84l32 44H72v22H56v-22H12l32 -44H24z') },
];

export const glow = drawing(128, (brush) => {
  const shade = brush.createRadialGradient(64, 64, 0, 64, 64, 64);
  for (const [at, color] of [
    [0, '#ffffffff'],
    [0.35, '#ffffff80'],
    [1, '#ffffff00'],
  ] as const)
    shade.addColorStop(at, color);
  fill(brush, shade, box(0, 0, 128, 128));
});

export const ring = drawing(128, (brush) => stroke(brush, 'white', 8, circle(64, 64, 58)));

export const runeStone = drawing(128, (brush) => {
  fill(brush, '#aeb4cc', star(64, 64, 4, 63, 63));
  fill(brush, '#1a1c30', star(64, 64, 4, 54, 54));
});

export const sigil = drawing(256, (brush) => {
  stroke(brush, 'white', 8, circle(128, 128, 122));
  stroke(brush, 'white', 6, `${circle(128, 128, 94)}${star(128, 128, 8, 92, 52)}${circle(128, 128, 26)}`);
  for (let i = 0; i < 16; i++)
    fill(brush, 'white', star(128 + 108 * Math.cos((TURN * i) / 16), 128 + 108 * Math.sin((TURN * i) / 16), 4, 9, 4));
});

export const framedSky = drawing([512, 284], (brush) => {
  fill(brush, '#d9a441', box(0, 0, 512, 284));
  stroke(brush, '#7a5218', 6, box(14, 14, 484, 256));
  fill(brush, '#0c1440', box(26, 26, 460, 232));
  for (let i = 0; i < 40; i++)
    fill(brush, '#8898d8', circle(36 + 440 * chance(), 36 + 190 * chance(), 1 + 1.5 * chance()));
  fill(brush, '#1c2c66', 'M26 258V225l70 -30l60 36l90 -22l70 26l90 -42l80 34V258z');
  for (const x of [146, 256, 366]) fill(brush, '#d9a441', `M${x - 6} 121l13 11l-13 11z`);
  for (const x of [16, 496]) for (const y of [16, 268]) fill(brush, '#ffe08a', star(x, y, 4, 17, 8));
});

export const parchment = drawing([512, 332], (brush) => {
  fill(brush, '#f3e2b4', box(22, 14, 468, 304));
  for (const x of [2, 476]) {
    fill(brush, '#d9bd7c', box(x, 8, 34, 316));
    fill(brush, '#8a5228', `${box(x + 8, 0, 18, 8)}${box(x + 8, 324, 18, 8)}`);
    fill(brush, '#f8ecc8', box(x + 8, 8, 10, 316));
  }
});

const ARCH = 'M34 480V136a94 102 0 0 1 188 0V480z';

export const doorway = drawing([256, 480], (brush) => {
  fill(brush, '#9aa0b8', 'M0 480V136a128 136 0 0 1 256 0V480z');
  for (let y = 136; y < 480; y += 58) stroke(brush, '#3a3c52', 4, `M0 ${y}h256`);
  for (let i = 1; i < 7; i++)
    stroke(brush, '#3a3c52', 4, `M128 136l${127 * Math.cos((Math.PI * i) / 7)} ${-135 * Math.sin((Math.PI * i) / 7)}`);
  fill(brush, 'black', ARCH);
});

export const doorLeaf = drawing([256, 480], (brush) => {
  brush.clip(new Path2D(ARCH));
  fill(brush, '#2c170b', ARCH);
  for (let x = 34; x < 222; x += 38) grain(brush, x + 2, 0, 34, 480, 36 + 6 * chance());
  for (const y of [130, 380]) {
    fill(brush, '#343646', box(34, y, 188, 24));
    for (let x = 52; x < 222; x += 38) fill(brush, '#aeb4cc', circle(x, y + 12, 5));
  }
  fill(brush, '#ffc83d', star(172, 262, 4, 42, 32));
  fill(brush, '#140805', `${circle(172, 253, 10)}M167 256h10l5 26h-20z`);
});

export const outdoors = drawing(512, (brush) => {
  const sky = brush.createLinearGradient(0, 60, 0, 280);
  sky.addColorStop(0, '#48a8ff');
  sky.addColorStop(1, '#fff0c0');
  fill(brush, sky, box(0, 0, 512, 512));
  fill(brush, '#fffbe0', `${star(270, 215, 12, 44, 28)}`);
  fill(brush, '#8cd07a', 'M0 260q90 -50 190 -6t322 -14V512H0z');
  fill(brush, '#58b441', 'M0 285q140 -20 260 4t252 -10V512H0z');
  fill(brush, '#f0dca0', 'M252 272q40 40 -10 90t-50 150h150q-60 -90 -40 -150t-42 -90z');
  for (let i = 0; i < 160; i++)
    fill(brush, ['white', '#ffe14a', '#ff8fb8'][i % 3], circle(512 * chance(), 300 + 212 * chance(), 2.5));
});
