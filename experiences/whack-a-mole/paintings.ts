import { CanvasTexture, SRGBColorSpace } from 'three';

type Brush = CanvasRenderingContext2D;

const FONT = '"Arial Rounded MT Bold", "Trebuchet MS", system-ui, sans-serif';

/** Every projector must paint the same picture, so chance is a fixed function of a counter. */
function sameEverywhere(): () => number {
  let count = 0;
  return () => Math.abs(Math.sin(++count * 127.1) * 43758.5453) % 1;
}

function painting(width: number, height: number, paint: (brush: Brush, chance: () => number) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  paint(canvas.getContext('2d') as Brush, sameEverywhere());
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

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
  brush.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
  brush.fill();
}

function speckled(ground: string, flecks: string[], flowers: number): CanvasTexture {
  const SIDE = 512;
  return painting(SIDE, SIDE, (brush, chance) => {
    brush.fillStyle = ground;
    brush.fillRect(0, 0, SIDE, SIDE);
    for (let i = 0; i < 1400; i++)
      blob(brush, flecks[i % flecks.length], SIDE * chance(), SIDE * chance(), 1.5 + 2 * chance(), 4 + 6 * chance());
    for (let i = 0; i < flowers; i++) {
      const [x, y] = [16 + 480 * chance(), 16 + 480 * chance()];
      for (let petal = 0; petal < 5; petal++)
        blob(brush, '#fffdf4', x + 6 * Math.cos(petal * 1.257), y + 6 * Math.sin(petal * 1.257), 4);
      blob(brush, '#ffcb3d', x, y, 3.5);
    }
  });
}

export const grass = speckled('#4fa63c', ['#3f9232', '#66bb48', '#7cc954'], 9);
export const straw = speckled('#d9b45c', ['#cda44b', '#e4c371'], 0);

/** Hills under a summer sky, for a 3 m tile of wall with the floor at its foot. */
export const meadow = painting(1024, 1024, (brush, chance) => {
  const sky = brush.createLinearGradient(0, 350, 0, 820);
  sky.addColorStop(0, '#3f9bea');
  sky.addColorStop(1, '#cfeeff');
  brush.fillStyle = sky;
  brush.fillRect(0, 0, 1024, 1024);
  for (const [x, y] of [
    [170, 560],
    [520, 480],
    [830, 600],
    [380, 300],
    [800, 220],
  ]) {
    for (let puff = -2; puff <= 2; puff++)
      blob(brush, '#ffffff', x + 26 * puff, y + 6 * Math.abs(puff), 32, 26 - 5 * Math.abs(puff) + 6 * chance());
  }
  ['#9ed27c', '#72bd55', '#4fa63c'].forEach((color, ridge) => {
    brush.fillStyle = color;
    brush.beginPath();
    brush.moveTo(0, 1024);
    for (let x = 0; x <= 1024; x += 8)
      brush.lineTo(
        x,
        770 + 75 * ridge + (44 - 12 * ridge) * Math.sin((x / 1024) * 2 * Math.PI * (ridge + 1) + 2 * ridge),
      );
    brush.lineTo(1024, 1024);
    brush.fill();
  });
});

export const cracks = painting(256, 256, (brush, chance) => {
  Object.assign(brush, { strokeStyle: '#1c0f06', lineCap: 'round' });
  for (let ray = 0; ray < 9; ray++) {
    let [x, y] = [128, 128];
    for (let step = 1; step <= 5; step++) {
      const angle = (ray / 9) * 2 * Math.PI + 0.5 * (chance() - 0.5);
      brush.lineWidth = 13 - 2.2 * step;
      brush.beginPath();
      brush.moveTo(x, y);
      [x, y] = [128 + 24 * step * Math.cos(angle), 128 + 24 * step * Math.sin(angle)];
      brush.lineTo(x, y);
      brush.stroke();
    }
  }
});

export const hole = painting(128, 128, (brush) => {
  const shade = brush.createRadialGradient(64, 64, 0, 64, 64, 64);
  for (const [at, color] of [
    [0.45, '#0d0703'],
    [0.62, '#3d2411'],
    [1, '#00000000'],
  ] as const)
    shade.addColorStop(at, color);
  blob(brush, shade, 64, 64, 64);
});

function letter(brush: Brush, text: string, size: number, x: number, y: number, color: string): void {
  Object.assign(brush, {
    font: `bold ${size}px ${FONT}`,
    textAlign: 'center',
    textBaseline: 'middle',
    lineJoin: 'round',
  });
  Object.assign(brush, { fillStyle: color, strokeStyle: '#2b1608', lineWidth: size / 7 });
  brush.strokeText(text, x, y);
  brush.fillText(text, x, y);
}

export const points = (amount: number): CanvasTexture =>
  painting(256, 256, (brush) => letter(brush, `+${amount}`, 150, 128, 136, '#ffe066'));

export function scoreSign(score: number): CanvasTexture {
  return painting(512, 320, (brush) => {
    Object.assign(brush, { fillStyle: '#8a5226', strokeStyle: '#f3d9a4', lineWidth: 12 });
    brush.roundRect(8, 8, 496, 304, 36);
    brush.fill();
    brush.stroke();
    letter(brush, 'WHACK-A-MOLE', 50, 256, 66, '#f3d9a4');
    letter(brush, String(score), 180, 256, 204, '#ffffff');
  });
}
