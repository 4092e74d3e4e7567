// The pictures of the game's pieces. A team is told by its emblem as well as by its colour.
import { drawing } from 'roomlight/view';
import type { Texture } from 'three';
import type { Team } from './rules.js';
import { disc } from './scenery.js';

export const INK = '#32124a';
export const COLORS = {
  blue: { strong: '#1565ff', pale: '#a8dcff' },
  green: { strong: '#0fae3c', pale: '#c4f78c' },
};
/** An island's picture is this much wider than the island, for its glow. */
export const ISLAND_MARGIN = 1.22;

/** A closed curve around the origin whose radius wavers. */
function wavy(radius: number, waver: number, waves: number, corners = 96): string {
  const points = Array.from({ length: corners }, (_, i) => {
    const turn = (2 * Math.PI * i) / corners;
    const reach = radius + waver * (Math.sin(waves * turn + radius) + 0.6 * Math.sin((2 * waves + 1) * turn));
    return `${reach * Math.cos(turn)} ${reach * Math.sin(turn)}`;
  });
  return `M${points.join('L')}z`;
}

type Layer = [color: string, path: string];

/** A square picture from shapes that are laid over each other, where the edges are at -100 and 100. */
function layered(pixels: number, layers: Layer[]): Texture {
  return drawing(pixels, (brush) => {
    brush.setTransform(pixels / 200, 0, 0, pixels / 200, pixels / 2, pixels / 2);
    for (const [color, path] of layers) {
      brush.fillStyle = color;
      brush.fill(new Path2D(path));
    }
  });
}

function emblem(team: Team, size: number, drop = 0): string {
  const reaches = team === 'blue' ? Array.from({ length: 10 }, (_, i) => (i % 2 ? 0.45 : 1)) : [1, 1, 1];
  const points = reaches.map((reach, i) => {
    const turn = (2 * Math.PI * i) / reaches.length;
    return `${size * reach * Math.sin(turn)} ${drop - size * reach * Math.cos(turn)}`;
  });
  return `M${points.join('L')}z`;
}

const byTeam = (paint: (team: Team) => Texture): Record<Team, Texture> => ({
  blue: paint('blue'),
  green: paint('green'),
});

/** Points on a sunflower's spiral, which look scattered and never crowd. */
const scattered = (count: number, radius: number, shape: (x: number, y: number, i: number) => string): string =>
  Array.from({ length: count }, (_, i) => {
    const [turn, reach] = [2.4 * i + count, radius * Math.sqrt((i + 0.5) / count)];
    return shape(reach * Math.cos(turn), reach * Math.sin(turn), i);
  }).join('');

const shore: Layer[] = [
  ['#ffe24a88', wavy(96, 2, 7)],
  ['#fffbd0', wavy(90, 2, 6)],
  [INK, wavy(85, 2, 5, 22)],
  ['#9a5fb8', wavy(80, 2.2, 4, 18)],
  ['#f0c27a', wavy(73.5, 1.6, 5)],
  ['#fff1c2', wavy(70, 1.6, 5)],
];

export const island = layered(512, [
  ...shore,
  ['#e8c98c', scattered(60, 66, (x, y, i) => disc(x, y, 0.7 + (i % 3) * 0.4))],
  ['#2fc4b2', wavy(52, 4, 3)],
  ['#7fe8d2', wavy(48, 4, 3)],
  ['#4fd6c0', scattered(22, 42, (x, y) => `M${x - 4} ${y + 2}l-1 -5l3 3l2 -6l2 6l3 -3l-1 5z`)],
  [
    '#ffffff',
    scattered(7, 40, (x, y) =>
      [0, 1, 2, 3, 4].map((k) => disc(x + 3 * Math.cos(1.257 * k), y + 3 * Math.sin(1.257 * k), 2.1)).join(''),
    ),
  ],
  ['#ff5f9e', scattered(7, 40, (x, y) => disc(x, y, 1.8))],
]);

export const homes = byTeam((team) =>
  layered(512, [
    ...shore,
    [COLORS[team].strong, disc(0, 0, 62)],
    ['#ffffff', disc(0, 0, 55)],
    [COLORS[team].strong, disc(0, 0, 51)],
    ['#ffffff', emblem(team, 38)],
  ]),
);

/** Lava breaks through an island that is about to sink. */
export const fissures = drawing(512, (brush) => {
  brush.setTransform(2.56, 0, 0, 2.56, 256, 256);
  Object.assign(brush, { lineJoin: 'round', lineCap: 'round' });
  const cracks = new Path2D(
    'M-80 -14L-52 -6L-36 -22L-8 -4L16 -18L44 -2L79 -16M-8 -4L-16 24L2 44L-8 80M16 -18L8 -48L24 -76M-36 -22L-34 -46L-52 -62' +
      'M44 -2L42 28L62 50M-16 24L-44 30L-60 54',
  );
  Object.assign(brush, { strokeStyle: '#e8320c', lineWidth: 9 }).stroke(cracks);
  Object.assign(brush, { strokeStyle: '#ffd21f', lineWidth: 4 }).stroke(cracks);
});

const bullseye = (team: Team): Layer[] => [
  [INK, disc(0, 0, 98)],
  ['#ffffff', disc(0, 0, 92)],
  [COLORS[team].strong, disc(0, 0, 82)],
];

export const lowTargets = byTeam((team) =>
  layered(256, [
    ...bullseye(team),
    [
      '#ffffff',
      'M-30 8V-38a7 7 0 0 1 14 0V-10h3V-52a7 7 0 0 1 14 0V-10h3V-47a7 7 0 0 1 14 0V-8h3V-30a7 7 0 0 1 14 0V22Q35 56 2 56' +
        'Q-20 56 -32 38L-55 6a7.5 7.5 0 0 1 12 -9z',
    ],
    [COLORS[team].strong, emblem(team, 17, 25)],
  ]),
);

export const highTargets = byTeam((team) =>
  layered(256, [
    ...bullseye(team),
    ['#ffffff', disc(0, 0, 66)],
    [COLORS[team].pale, disc(0, 0, 56)],
    [COLORS[team].strong, disc(0, 0, 44)],
    ['#ffffff', emblem(team, 32)],
  ]),
);

/** Around a player's feet: round for one team, and with corners for the other. */
export const rings = byTeam((team) =>
  drawing(256, (brush) => {
    brush.setTransform(1.28, 0, 0, 1.28, 128, 128);
    brush.lineJoin = 'round';
    const ring = new Path2D(team === 'blue' ? wavy(80, 0, 0) : wavy(84, 0, 0, 6));
    for (const [strokeStyle, lineWidth] of [
      ['#ffffff', 28],
      [COLORS[team].strong, 18],
    ])
      Object.assign(brush, { strokeStyle, lineWidth }).stroke(ring);
  }),
);

export const splash = layered(256, [
  ['#ffd21f', wavy(82, 10, 9)],
  ['#fffbd0', wavy(56, 8, 7)],
]);

/** A pale board in a frame of rock, with a band for its title. */
export function board(
  width: number,
  height: number,
  panels: [color: string, x: number, y: number, width: number, height: number][] = [],
): Texture {
  return drawing([width, height], (brush) => {
    for (const [color, ...box] of [
      [INK, 0, 0, width, height],
      ['#fff6dc', 9, 9, width - 18, height - 18],
      ['#ff5a14', 18, 18, width - 36, 84],
      ...panels,
    ] as const) {
      brush.fillStyle = color;
      brush.beginPath();
      brush.roundRect(box[0], box[1], box[2], box[3], 30 - Math.min(12, box[0]));
      brush.fill();
    }
  });
}
