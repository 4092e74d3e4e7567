import { drawing } from 'roomlight/view';
import { MeshBasicMaterial, RepeatWrapping, type Texture } from 'three';

type Brush = CanvasRenderingContext2D;

const TURN = 2 * Math.PI;

/** Every projector must paint the same picture, so chance is a fixed function of a counter. */
let draws = 0;
const chance = (): number => Math.abs(Math.sin(++draws * 127.1) * 43758.5453) % 1;

function blob(
  brush: Brush,
  color: string | CanvasGradient,
  x: number,
  y: number,
  radiusX: number,
  radiusY = radiusX,
): void {
  brush.fillStyle = color;
  brush.beginPath();
  brush.ellipse(x, y, radiusX, radiusY, 0, 0, TURN);
  brush.fill();
}

function flower(brush: Brush, color: string, x: number, y: number, size: number): void {
  for (let petal = 0; petal < 6; petal++)
    blob(brush, color, x + size * Math.cos((petal * TURN) / 6), y + size * Math.sin((petal * TURN) / 6), 0.62 * size);
  blob(brush, '#ffc226', x, y, 0.6 * size);
}

function tuft(brush: Brush, color: string, x: number, y: number, height: number): void {
  brush.fillStyle = color;
  for (const lean of [-0.5, 0, 0.5]) {
    brush.beginPath();
    brush.moveTo(x + height * (0.4 * lean - 0.14), y);
    brush.lineTo(x + height * lean, y - height * (1 - 0.4 * Math.abs(lean)));
    brush.lineTo(x + height * (0.4 * lean + 0.14), y);
    brush.fill();
  }
}

/** A mown lawn. */
export const grass = drawing(1024, (brush, side) => {
  for (let stripe = 0; stripe < 4; stripe++) {
    brush.fillStyle = stripe % 2 ? '#4aa338' : '#58b441';
    brush.fillRect((stripe * side) / 4, 0, side / 4, side);
  }
  const inside = (): number => 30 + (side - 60) * chance();
  for (let i = 0; i < 260; i++)
    tuft(brush, ['#3c8f30', '#6fc64e', '#83d35b'][i % 3], inside(), inside(), 14 + 12 * chance());
  for (let i = 0; i < 16; i++)
    flower(brush, ['#fffdf4', '#fffdf4', '#ffd9ec'][i % 3], inside(), inside(), 8 + 3 * chance());
});

export const picnicCloth = drawing(64, (brush) => {
  brush.fillStyle = '#fff6ea';
  brush.fillRect(0, 0, 64, 64);
  brush.fillStyle = '#2f7fe088';
  brush.fillRect(0, 0, 32, 64);
  brush.fillRect(0, 0, 64, 32);
});

export const hedge = drawing(256, (brush, side) => {
  brush.fillStyle = '#3f9440';
  brush.fillRect(0, 0, side, side);
  for (let i = 0; i < 240; i++) {
    const [x, y] = [side * chance(), side * chance()];
    for (const dx of [-side, 0, side])
      for (const dy of [-side, 0, side]) blob(brush, ['#368539', '#57b04c', '#74c55a'][i % 3], x + dx, y + dy, 13, 8);
  }
});

const VISTA = { widthM: 6, heightM: 3, width: 2048, height: 1024 };

function hills(brush: Brush, color: string, level: number, swing: number, waves: number): (x: number) => number {
  const heightAt = (x: number): number => level + swing * Math.sin((x / VISTA.width) * TURN * waves + level);
  brush.fillStyle = color;
  brush.beginPath();
  brush.moveTo(0, VISTA.height);
  for (let x = 0; x <= VISTA.width; x += 8) brush.lineTo(x, heightAt(x));
  brush.lineTo(VISTA.width, VISTA.height);
  brush.fill();
  return heightAt;
}

function tree(brush: Brush, x: number, y: number, size: number): void {
  brush.fillStyle = '#7a5230';
  brush.fillRect(x - 0.12 * size, y - size, 0.24 * size, 1.1 * size);
  for (const [dx, dy, color] of [
    [-0.45, 1.05, '#2f8a42'],
    [0.45, 1.05, '#2f8a42'],
    [0, 1.45, '#3fa04a'],
    [-0.15, 1.2, '#52b455'],
  ] as const)
    blob(brush, color, x + dx * size, y - dy * size, 0.55 * size);
  for (let i = 0; i < 5; i++)
    blob(brush, '#ff6b57', x + size * 1.3 * (chance() - 0.5), y - size * (0.9 + 0.7 * chance()), 0.08 * size);
}

function fence(brush: Brush): void {
  brush.fillStyle = '#e3d8c2';
  for (const y of [905, 975]) brush.fillRect(0, y, VISTA.width, 16);
  brush.fillStyle = '#fffaf0';
  for (let x = 16; x < VISTA.width; x += 64) brush.fill(new Path2D(`M${x} 1024V880l16 -22l16 22V1024z`));
  for (let x = 20; x < VISTA.width - 10; x += 24)
    tuft(brush, chance() < 0.5 ? '#3c8f30' : '#58b441', x, 1026, 34 + 30 * chance());
  for (let x = 60; x < VISTA.width - 40; x += 70 + 110 * chance()) {
    const y = 930 + 40 * chance();
    brush.fillStyle = '#2f8a42';
    brush.fillRect(x - 3, y, 6, 100);
    flower(brush, ['#ff6f9c', '#b58cff', '#ff8a3d'][Math.floor(3 * chance())], x, y, 13);
  }
}

/** Hills under a summer sky, behind a garden fence that stands on the floor. */
const vista = drawing([VISTA.width, VISTA.height], (brush, width, height) => {
  const sky = brush.createLinearGradient(0, 250, 0, 760);
  sky.addColorStop(0, '#2b8be8');
  sky.addColorStop(1, '#bfe9ff');
  brush.fillStyle = sky;
  brush.fillRect(0, 0, width, height);
  for (const [x, y, size] of [
    [170, 520, 1],
    [560, 430, 1.4],
    [930, 560, 0.8],
    [1290, 470, 1.2],
    [1750, 540, 1],
    [380, 250, 1.3],
    [1560, 270, 1.5],
  ])
    for (const [color, drop] of [
      ['#cfe4fa', 8],
      ['#ffffff', 0],
    ] as const)
      for (let puff = -2; puff <= 2; puff++)
        blob(
          brush,
          color,
          x + 30 * size * puff,
          y + drop + 8 * size * Math.abs(puff),
          size * (38 - 7 * Math.abs(puff)),
        );
  hills(brush, '#8cc7c0', 690, 38, 3);
  const ridge = hills(brush, '#93d36e', 755, 34, 2);
  for (const x of [130, 470, 560, 1010, 1420, 1510, 1860]) tree(brush, x, ridge(x) + 12, 44 + 26 * chance());
  hills(brush, '#68bb4c', 835, 22, 4);
  fence(brush);
});
vista.wrapS = RepeatWrapping;
vista.repeat.set(1 / VISTA.widthM, 1 / VISTA.heightM);
export const meadow = new MeshBasicMaterial({ map: vista });

/** A fissure that tapers and forks. */
function fissure(brush: Brush, x: number, y: number, angle: number, width: number): void {
  const turned = angle + 1.1 * (chance() - 0.5);
  const [toX, toY] = [x + 21 * Math.cos(turned), y + 21 * Math.sin(turned)];
  Object.assign(brush, { lineWidth: width, lineCap: 'round' }).stroke(new Path2D(`M${x} ${y}L${toX} ${toY}`));
  if (width < 5) return;
  fissure(brush, toX, toY, angle, 0.72 * width);
  if (chance() < 0.4) fissure(brush, toX, toY, angle + (chance() < 0.5 ? 1 : -1), 0.5 * width);
}

/** Dark cracks in a mound of pale earth, which shows on any ground. */
export const cracks = drawing(256, (brush) => {
  for (const [color, spread] of [
    ['#a87440', 52],
    ['#dcae6c', 34],
  ] as const)
    for (let lump = 0; lump < 9; lump++)
      blob(
        brush,
        color,
        128 + spread * Math.cos((lump * TURN) / 9),
        128 + spread * Math.sin((lump * TURN) / 9),
        26 + 10 * chance(),
      );
  brush.strokeStyle = '#2a1508';
  for (let ray = 0; ray < 6; ray++) fissure(brush, 128, 128, (ray * TURN) / 6, 16);
  blob(brush, '#2a1508', 128, 128, 20);
});

export const earth: Texture = drawing(128, (brush) => {
  const shade = brush.createRadialGradient(64, 64, 0, 64, 64, 64);
  for (const [at, color] of [
    [0.5, '#1a0e05'],
    [0.7, '#33200e'],
    [0.88, '#4a2c14'],
    [1, '#4a2c1400'],
  ] as const)
    shade.addColorStop(at, color);
  blob(brush, shade, 64, 64, 64);
});

export const planks = drawing([512, 320], (brush) => {
  brush.fillStyle = '#2e1808';
  brush.roundRect(0, 0, 512, 320, 30);
  brush.fill();
  for (const [top, height, color] of [
    [10, 74, '#c9853f'],
    [90, 152, '#6e3f1b'],
    [248, 62, '#8f5626'],
  ] as const) {
    brush.fillStyle = color;
    brush.beginPath();
    brush.roundRect(10, top, 492, height, 20);
    brush.fill();
    brush.fillStyle = '#00000014';
    for (let i = 0; i < 7; i++)
      brush.fillRect(30 + 300 * chance(), top + 8 + (height - 18) * chance(), 60 + 100 * chance(), 4);
    for (const x of [28, 484]) blob(brush, '#f3d9a4', x, top + height / 2, 6);
  }
});
