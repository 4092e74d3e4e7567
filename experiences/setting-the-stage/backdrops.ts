// What stands along the walls in each theme. The shaders show sky or water wherever these are clear.
import { drawing } from 'roomlight/view';
import { type Brush, backdrop, blob, chance, placed, shape, stroke, TURN } from './brushes.js';

function leaf(brush: Brush, color: string, x: number, y: number, angle: number, length: number): void {
  placed(brush, x, y, angle, length / 100, () => {
    shape(brush, color, 'M0 0C-30 -30 -24 -70 0 -100C24 -70 30 -30 0 0');
    shape(brush, '#00000022', 'M0 0V-100C24 -70 30 -30 0 0');
  });
}

function ridge(brush: Brush, color: string, heightAt: (turn: number) => number): void {
  const points = Array.from({ length: 121 }, (_, i) => `L${5 * i} ${-heightAt((TURN * i) / 120)}`);
  shape(brush, color, `M-1 0V${-heightAt(0)}${points.join('')}h1V0z`);
}

export const forest = backdrop((brush) => {
  for (const [color, count, width] of [
    ['#2b8a80', 13, 5],
    ['#17635c', 8, 8],
    ['#3d2f22', 4, 14],
  ] as const)
    for (let i = 0; i < count; i++) {
      const [x, lean, fork] = [(600 * (i + chance(0.1, 0.9))) / count, chance(-25, 25), chance(110, 170)];
      shape(
        brush,
        color,
        `M${x - 2.4 * width} 0Q${x - width} -15 ${x - width} -70L${x + lean - width / 2} -300h${width}L${x + width} -70Q${x + width} -15 ${x + 2.4 * width} 0z`,
      );
      stroke(
        brush,
        color,
        width / 2,
        `M${x + lean / 3} ${-fork}q${lean > 0 ? -35 : 35} -15 ${lean > 0 ? -50 : 50} -90`,
      );
    }
  for (let x = 0; x < 600; x += 75) {
    const drop = chance(110, 190);
    stroke(brush, '#2f7d32', 2, `M${x} -300q8 ${drop / 2} 0 ${drop}`);
    for (let y = 60; y < drop; y += 9)
      leaf(brush, y % 2 ? '#58b441' : '#3f9c3a', x + 3, y - 300, y % 2 ? 2.2 : -2.2, 13);
  }
  for (const [color, low] of [
    ['#14532d', 205],
    ['#1f7a38', 230],
    ['#3f9c3a', 260],
  ] as const)
    for (let i = 0; i < 110; i++)
      leaf(brush, color, chance(0, 600), -low - chance(0, 70), Math.PI + chance(-1.1, 1.1), chance(25, 45));
  for (const [color, size] of [
    ['#14532d', 85],
    ['#238a3c', 62],
    ['#62bf45', 40],
  ] as const)
    for (let x = chance(0, 40); x < 600; x += chance(45, 85))
      for (let frond = -3; frond <= 3; frond++)
        leaf(brush, color, x, 3, 0.36 * frond + chance(-0.1, 0.1), size * chance(0.75, 1.1));
  for (let x = 30; x < 600; x += chance(70, 130)) {
    const y = -chance(35, 70);
    for (let petal = 0; petal < 5; petal++) leaf(brush, '#ff5d8f', x, y, (petal * TURN) / 5, 10);
    blob(brush, '#ffe14a', x, y, 2.5);
  }
});

export const craters = backdrop((brush) => {
  for (const [x, height] of [
    [110, 150],
    [330, 115],
    [480, 170],
  ]) {
    shape(brush, '#4a1c24', `M${x - 170} 0Q${x - 50} -60 ${x - 16} ${-height}h32Q${x + 50} -60 ${x + 170} 0z`);
    shape(brush, '#2e1219', `M${x + 10} 0L${x + 4} ${-height}h12Q${x + 50} -60 ${x + 170} 0z`);
    for (const [color, width] of [
      ['#ff4a10', 6],
      ['#ffd23a', 2],
    ] as const)
      for (const side of [-1, 0.2, 1])
        stroke(
          brush,
          color,
          width,
          `M${x + 11 * side} ${-height}q${4 * side} 25 ${16 * side} 42t${8 * side - 6} 40t${30 * side} ${height - 82}`,
        );
    blob(brush, '#ffd23a', x, -height, 18, 4);
    for (let i = 0; i < 26; i++)
      blob(brush, i % 2 ? '#ff7a1c' : '#ffd23a', x + chance(-1, 1) * (6 + i), -height - 2 * i, chance(1, 3));
  }
  for (let x = 0; x < 600; x += 15) {
    const top = -chance(14, 34) - 22 * Math.sin((x * TURN) / 200) ** 2;
    shape(brush, '#1c0f14', `M${x} 0V${top}l8 -4l8 4V0z`);
    shape(brush, '#7a2a18', `M${x} 0V${top}l4 -2V0z`);
  }
});

function coral(brush: Brush, color: string, x: number, y: number, angle: number, length: number): void {
  const [tipX, tipY] = [x + length * Math.sin(angle), y - length * Math.cos(angle)];
  stroke(brush, color, 0.32 * length, `M${x} ${y}L${tipX} ${tipY}`);
  if (length > 9)
    for (const side of [-1, 1])
      coral(brush, color, tipX, tipY, angle + side * chance(0.3, 0.7), length * chance(0.62, 0.8));
}

export const corals = backdrop((brush) => {
  ridge(brush, '#0b5c9c', (turn) => 75 + 25 * Math.sin(2 * turn) + 9 * Math.sin(7 * turn));
  for (let x = 10; x < 600; x += chance(15, 75)) {
    const [color, height] = [chance() < 0.5 ? '#14967c' : '#3cbf72', chance(70, 160)];
    for (let y = 0; y < height; y += 9) leaf(brush, color, x + 5 * Math.sin(y / 16), -y, y % 2 ? 0.6 : -0.6, 22);
  }
  for (let i = 0; i < 9; i++)
    coral(
      brush,
      ['#ff6f91', '#ffa23a', '#c08cff'][i % 3],
      67 * i + chance(0, 30),
      -5,
      chance(-0.2, 0.2),
      chance(18, 28),
    );
  for (let i = 0; i < 16; i++) {
    const [x, size] = [chance(0, 600), chance(10, 24)];
    blob(brush, ['#5560b8', '#e8c84a', '#7a58b0'][i % 3], x, 0, 1.3 * size, size);
    for (let dot = 0; dot < 7; dot++)
      blob(brush, '#ffffff40', x + size * chance(-0.8, 0.8), -size * chance(0.1, 0.7), 1.6);
  }
});

export const fish = backdrop((brush) => {
  for (let school = 0; school < 7; school++) {
    const [x, y, color] = [86 * school, -chance(70, 200), ['#ff8a2a', '#ffe14a', '#bff3ff'][school % 3]];
    for (let i = 0; i < [1, 3, 7][school % 3]; i++)
      placed(brush, x + chance(-32, 32), y + chance(-24, 24), 0, [1.3, 0.85, 0.45][school % 3], () => {
        shape(brush, color, 'M14 0Q2 -14 -10 -1l-8 -6q3 7 0 14l8 -6Q2 14 14 0');
        for (const at of [3, -4]) stroke(brush, '#ffffffcc', 2, `M${at} -5v10`);
        blob(brush, '#06203a', 8.5, -1, 1.3);
      });
  }
});

export const pines = backdrop((brush) => {
  const peaks = (turn: number): number =>
    85 + (38 * Math.abs(Math.asin(Math.sin(2.5 * turn)))) / 1.57 + 7 * Math.sin(13 * turn);
  ridge(brush, '#b9d0f5', peaks);
  ridge(brush, '#40589c', (turn) => Math.min(peaks(turn), 98 + 5 * Math.sin(31 * turn)));
  ridge(brush, '#7f9cd8', (turn) => 48 + 12 * Math.sin(3 * turn));
  for (let i = 0; i < 26; i++)
    placed(brush, chance(0, 600), i < 19 ? -30 : -8, 0, i < 19 ? chance(0.35, 0.55) : chance(0.9, 1.4), () => {
      for (let tier = 0; tier < 4; tier++) {
        const [y, half] = [-6 - 19 * tier, 30 - 6 * tier];
        shape(brush, '#12423f', `M${-half} ${y}L0 ${y - 36}L${half} ${y}z`);
        shape(
          brush,
          '#eaf4ff',
          `M${-0.7 * half} ${y - 11}L0 ${y - 36}L${0.7 * half} ${y - 11}l${-0.4 * half} -5l${-0.3 * half} 5l${-0.3 * half} -5z`,
        );
      }
    });
  ridge(brush, '#c8dcff', (turn) => 17 + 7 * Math.sin(5 * turn));
});

export const lilyPads = drawing(
  768,
  (brush) => {
    for (const [x, y, size] of [
      [110, 130, 62],
      [215, 190, 38],
      [560, 100, 46],
      [420, 420, 70],
      [530, 490, 40],
      [130, 600, 50],
      [660, 660, 56],
    ])
      placed(brush, x, y, chance(0, TURN), size / 50, () => {
        shape(brush, '#5fbf4a', 'M0 0L49 10A50 50 0 1 1 49 -10z');
        for (let vein = 1; vein < 8; vein++)
          stroke(brush, '#3f9c3a', 3, `M0 0L${42 * Math.cos((vein * TURN) / 8)} ${42 * Math.sin((vein * TURN) / 8)}`);
        if (size < 55) return;
        for (let petal = 0; petal < 16; petal++)
          leaf(
            brush,
            petal < 8 ? '#ff8fb8' : '#ffe3ee',
            0,
            0,
            (petal * TURN) / 8 + (petal < 8 ? 0 : 0.4),
            petal < 8 ? 32 : 22,
          );
        blob(brush, '#ffd23a', 0, 0, 6);
      });
  },
  { tile: 1 },
);
