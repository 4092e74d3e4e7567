import { drawing } from 'roomlight/view';
import { RepeatWrapping, type Texture } from 'three';

export type Brush = CanvasRenderingContext2D;

export const TURN = 2 * Math.PI;

/** Every projector must paint the same picture, so chance is a fixed function of a counter. */
let draws = 0;
export const chance = (low = 0, high = 1): number =>
  low + (high - low) * (Math.abs(Math.sin(++draws * 127.1) * 43758.5453) % 1);

export function blob(
  brush: Brush,
  color: string,
  x: number,
  y: number,
  radiusX: number,
  radiusY = radiusX,
  angle = 0,
): void {
  brush.fillStyle = color;
  brush.beginPath();
  brush.ellipse(x, y, radiusX, radiusY, angle, 0, TURN);
  brush.fill();
}

export function shape(brush: Brush, color: string, path: string): void {
  Object.assign(brush, { fillStyle: color }).fill(new Path2D(path));
}

export function stroke(brush: Brush, color: string, width: number, path: string): void {
  Object.assign(brush, { strokeStyle: color, lineWidth: width, lineCap: 'round', lineJoin: 'round' }).stroke(
    new Path2D(path),
  );
}

/** Draws around an origin, turned and scaled. */
export function placed(brush: Brush, x: number, y: number, angle: number, scale: number, draw: () => void): void {
  brush.save();
  brush.translate(x, y);
  brush.rotate(angle);
  brush.scale(scale, scale);
  draw();
  brush.restore();
}

/** A backdrop 6 m wide and 3 m high that repeats sideways. It is drawn in centimetres, with the floor at y = 0 and up negative. */
export function backdrop(draw: (brush: Brush) => void): Texture {
  const map = drawing([1536, 768], (brush, width, height) => {
    const first = draws;
    for (const repeat of [-1, 0, 1]) {
      draws = first;
      placed(brush, repeat * width, height, 0, width / 600, () => draw(brush));
    }
  });
  map.wrapS = RepeatWrapping;
  return map;
}

const CELLS = 6;
const seeds = Array.from({ length: CELLS * CELLS }, () => [chance(0.1, 0.9), chance(0.1, 0.9), chance()]);
const seedAt = (column: number, row: number): number[] =>
  seeds[((row + CELLS) % CELLS) * CELLS + ((column + CELLS) % CELLS)];

function cellAt(x: number, y: number): number[] {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  let [nearest, second, shade, weights, smooth] = [9, 9, 0, 0, 0];
  for (let i = 0; i < 9; i++) {
    const [otherColumn, otherRow] = [column + (i % 3) - 1, row + Math.floor(i / 3) - 1];
    const [seedX, seedY, value] = seedAt(otherColumn, otherRow);
    const gap = Math.hypot(otherColumn + seedX - x, otherRow + seedY - y);
    if (gap < nearest) [nearest, second, shade] = [gap, nearest, value];
    else second = Math.min(second, gap);
    const weight = Math.max(0, 1.1 - gap) ** 2 + 1e-6;
    weights += weight;
    smooth += weight * value;
  }
  return [second - nearest, shade, smooth / weights];
}

/** A repeating pattern of cells, far cheaper to look up than to work out. Red is 0 at their borders, green is each one's own shade, and blue is smooth. */
export const cells = drawing(
  384,
  (brush, side) => {
    const image = brush.createImageData(side, side);
    for (let i = 0; i < side * side; i++)
      image.data.set(
        [...cellAt((CELLS * (i % side)) / side, (CELLS * Math.floor(i / side)) / side), 1].map((value) => 255 * value),
        4 * i,
      );
    brush.putImageData(image, 0, 0);
  },
  { tile: 1, linear: true },
);
