// Makes the pictures of docs/mapping.md: node dist/scripts/mapping-pictures.js
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import sharp from 'sharp';
import { launchHeadless } from '../client/node/pages/chromium.js';
import { serveMaster } from '../server/master.js';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { readLayoutFile } from '../server/show/layout/layout-file.js';
import { Site } from '../server/site/site.js';
import { systemClock as clock } from '../shared/devices/clock.js';
import { enclosureOf } from '../shared/geometry/enclosure.js';
import { boundsOf, type Outline, type Ring } from '../shared/geometry/polygon.js';
import { type Box, boxToWorld } from '../shared/mapping/box.js';
import { FreeSpace } from '../shared/mapping/free-space.js';
import { type GameRoom, gameRoom } from '../shared/mapping/game-room.js';
import { Layout } from '../shared/mapping/layout/layout.js';
import type { SpotQuery } from '../shared/mapping/spot-query.js';
import { seededRandom } from '../shared/math/random.js';
import type { Vec2, Vec3 } from '../shared/math/vec3.js';
import { generateRoom } from '../shared/room/generate.js';
import { type Room, surfaceToWorld } from '../shared/room/room.js';
import { sampleRoom } from '../shared/room/samples.js';
import { footprintOf } from '../shared/room/tags.js';

const IMAGES = join(PACKAGE_ROOT, 'docs/images');
const PANEL_PX = { width: 480, height: 450, margin: 18, title: 26 };
const [BLUE, GREEN, RED, AMBER, INK] = ['#3d8bff', '#2fb864', '#ee3b30', '#e89a00', '#273043'];

/** A room seen from above, as SVG. */
class Plan {
  private readonly parts: string[] = [];
  private readonly scale: number;
  private readonly middle: Vec2;

  constructor(
    private readonly title: string,
    outline: Outline,
  ) {
    const { min, max } = boundsOf(outline);
    const { width, height, margin } = PANEL_PX;
    this.scale = Math.min(
      (width - 2 * margin) / (max[0] - min[0]),
      (height - PANEL_PX.title - 2 * margin) / (max[1] - min[1]),
    );
    this.middle = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    this.shape(outline, '#f6f1e7', INK, 3);
  }

  static of(title: string, room: Room): Plan {
    const plan = new Plan(title, room.plan.rooms[0].outline);
    for (const surface of room.surfaces.filter(({ label, normal }) => label !== 'floor' && normal[1] > 0.9)) {
      plan.shape(
        surface.outline.map((ring) => ring.map((uv) => fromAbove(surfaceToWorld(surface, uv)))),
        '#cfcac0',
        '#a9a397',
      );
    }
    for (const { kind, centre, normal, width } of room.plan.openings) {
      plan.shape(
        [footprintOf({ centre, yaw: Math.atan2(normal[0], normal[2]), size: [width, 0, 0.12] })],
        kind === 'door' ? '#a8713a' : '#a9d6f2',
      );
    }
    return plan;
  }

  shape(rings: Ring[], fill: string, stroke = 'none', strokePx = 1): void {
    const path = rings.map((ring) => `M${ring.map((point) => this.pixel(point)).join('L')}Z`).join('');
    this.parts.push(
      `<path d="${path}" fill="${fill}" fill-rule="evenodd" stroke="${stroke}" stroke-width="${strokePx}"/>`,
    );
  }

  disc(at: Vec3, radius: number, fill: string): void {
    const [x, y] = this.pixel(fromAbove(at));
    this.parts.push(`<circle cx="${x}" cy="${y}" r="${radius * this.scale}" fill="${fill}"/>`);
  }

  text(at: Vec3, text: string): void {
    const [x, y] = this.pixel(fromAbove(at));
    this.parts.push(
      `<text x="${x}" y="${y + 4}" font-size="11" stroke="white" stroke-width="3" paint-order="stroke">${text}</text>`,
    );
  }

  svg(column: number): string {
    return `<g transform="translate(${column * PANEL_PX.width})"><text x="${PANEL_PX.width / 2}" y="24" font-size="16">${this.title}</text>${this.parts.join('')}</g>`;
  }

  private pixel([x, z]: Vec2): Vec2 {
    return [
      PANEL_PX.width / 2 + (x - this.middle[0]) * this.scale,
      (PANEL_PX.height + PANEL_PX.title) / 2 + (z - this.middle[1]) * this.scale,
    ];
  }
}

const fromAbove = ([x, , z]: Vec3): Vec2 => [x, z];
const open = (room: Room): GameRoom =>
  gameRoom({ room, rig: null }, { obstacles: () => [], players: () => [], random: seededRandom(1) });
const savePng = (name: string, image: Buffer): Promise<unknown> =>
  sharp(image)
    .png({ palette: true })
    .toFile(join(IMAGES, `mapping-${name}.png`));

function save(name: string, ...plans: Plan[]): Promise<unknown> {
  const size = `width="${plans.length * PANEL_PX.width}" height="${PANEL_PX.height}"`;
  const body = `<rect ${size} fill="white"/>${plans.map((plan, i) => plan.svg(i)).join('')}`;
  return savePng(
    name,
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" text-anchor="middle" fill="${INK}">${body}</svg>`,
    ),
  );
}

function spotsPlan(title: string, room: Room, query: SpotQuery, count: number, player?: Vec3): Plan {
  const [plan, mapped] = [Plan.of(title, room), open(room)];
  for (const spot of Array.from({ length: count }, () => mapped.findSpot(query)))
    if (spot) plan.disc(spot.position, spot.radius, `${BLUE}99`);
  if (player) {
    plan.disc(player, 0.22, AMBER);
  }
  return plan;
}

function arrangedPlans(room: Room): Plan[] {
  const garden = open(room).arrangement('garden');
  const draw = (title: string): Plan => {
    const plan = Plan.of(title, room);
    for (const thing of garden.things) {
      plan.disc(thing.position, thing.radius, GREEN);
      plan.text(thing.position, String(thing.id));
    }
    return plan;
  };
  const touches: Vec3[] = [
    [-1.6, 0.42, -0.9],
    [1.5, 0, -0.7],
    [-2, 0, 1.2],
    [1.1, 0.74, -2.1],
  ];
  for (const touch of touches) garden.add('flower', touch, 0.16);
  const planted = draw('Four touches add four things');
  garden.move(2, [-1, 0, 0.6]);
  garden.remove(4);
  return [planted, draw('2 is moved, and 4 removed')];
}

async function layoutPlan(title: string, room: Room, example: string, seed: number, isNamed: boolean): Promise<Plan> {
  const plan = Plan.of(title, room);
  const items = await readLayoutFile(join(PACKAGE_ROOT, `docs/layouts/${example}.json`));
  const shown = Layout.generate(new FreeSpace(room, null), items, seed).placed.flatMap(
    ({ position, quaternion, size, ...item }) =>
      position ? [{ ...item, centre: position, size, yaw: 2 * Math.atan2(quaternion[1], quaternion[3]) }] : [],
  );
  for (const box of shown) {
    plan.shape([footprintOf(box)], `${box.valid ? (box.need === 'reach' ? BLUE : GREEN) : RED}cc`, INK);
    plan.shape([[0, 1].map((out) => fromAbove(boxToWorld(box, [0, 0, box.size[2] / 2 + 0.1 * out])))], 'none', INK, 2);
  }
  for (const { name, centre, size } of shown) if (isNamed && size[0] * size[2] > 0.11) plan.text(centre, name);
  return plan;
}

function clearancePlan(room: Room): Plan {
  const plan = Plan.of('The distance field, and the centre of the open space', room);
  const { grid } = new FreeSpace(room, null);
  const widest = Math.max(...grid.clearance);
  grid.clearance.forEach((metres, column) => {
    const cell: Box = { centre: grid.centreOf(column), yaw: grid.frame.yaw, size: [0.09, 0, 0.09] };
    if (metres > 0) plan.shape([footprintOf(cell)], `rgba(47,184,100,${0.12 + (0.88 * metres) / widest})`);
  });
  if (grid.openCentre) plan.disc(grid.openCentre, 0.1, AMBER);
  return plan;
}

function containmentPlans(): Plan[] {
  const square = (x: number, z: number, side: number): Ring =>
    footprintOf({ centre: [x, 0, z], yaw: 0.3, size: [side, 0, side] });
  const outer: Ring = [
    [0, 0],
    [4, 0],
    [4, 1.5],
    [5.5, 2.2],
    [6.5, 0],
    [10, 0],
    [10, 5],
    [7, 5.5],
    [6, 9],
    [1.5, 9],
    [2, 6],
    [0, 6],
  ];
  const outline = [outer, square(3.6, 4.6, 2.6), square(3.6, 4.6, 2), square(8, 2.8, 0.7)];
  const enclosure = enclosureOf(outline);
  const [parts, tried] = [
    new Plan('The hull’s pockets, in convex pieces', outline),
    new Plan('Footprints that fit, and that do not', outline),
  ];
  for (const pocket of enclosure.pockets) parts.shape([pocket], `${AMBER}66`, AMBER);
  const random = seededRandom(2);
  for (let i = 0; i < 64; i++) {
    const footprint = footprintOf({
      centre: [0.7 + 1.23 * (i % 8), 0, 0.6 + 1.12 * Math.floor(i / 8)],
      yaw: 3 * random(),
      size: [0.95, 0, 0.5],
    });
    tried.shape([footprint], `${enclosure.contains(footprint) ? GREEN : RED}99`);
  }
  return [parts, tried];
}

async function previewScreenshot(): Promise<void> {
  const site = new Site(await mkdtemp(join(tmpdir(), 'roomlight-pictures-')));
  await site.save({ room: sampleRoom('living-room') });
  const served = await serveMaster({
    site,
    experience: 'whack-a-mole',
    seed: 1,
    host: '127.0.0.1',
    port: 0,
    clock,
    log: pino({ level: 'silent' }),
  });
  const browser = await launchHeadless();
  try {
    const post = (path: string, body: object): Promise<Response> =>
      fetch(new URL(`/api/layout/${path}`, served.url), { method: 'POST', body: JSON.stringify(body) });
    await post('propose', { example: 'treasure-hunt', seed: 2 });
    await post('move', { index: 19, point: [1.5, 0, 1.2] });
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(new URL('/#layout', served.url).href);
    await page.waitForSelector('.pin.invalid');
    await savePng('preview', await page.screenshot());
  } finally {
    await Promise.all([browser.close(), served.close()]);
    await rm(site.folder, { recursive: true });
  }
}

const [lShape, hall] = [sampleRoom('l-shape'), sampleRoom('pillared-hall')];
const player = { head: [0.6, 1.7, 0.4] as Vec3 };
const slanted = generateRoom({
  rooms: [
    {
      id: 'room-1',
      outline: [
        [
          [0, 1],
          [4, 0],
          [5.4, 3.4],
          [3.4, 5],
          [0.6, 4.4],
        ],
      ],
      floorY: 0,
      ceilingY: 2.5,
    },
  ],
  openings: [
    { kind: 'door', centre: [2, 1, 0.5], normal: [0.2425, 0, 0.9701], width: 0.9, height: 2, source: 'label' },
  ],
});
await mkdir(IMAGES, { recursive: true });
await save(
  'random',
  spotsPlan('Random, on the floor', lShape, { on: 'floor', radius: 0.06 }, 500),
  spotsPlan('Semantic: tables and seats', lShape, { on: ['table', 'seat'], radius: 0.06 }, 120),
);
await save(
  'players',
  spotsPlan('Near the player', hall, { on: 'floor', near: player, maxDistance: 2.5, radius: 0.08 }, 300, player.head),
  spotsPlan(
    'Away from the player, in clear view',
    hall,
    { on: 'floor', awayFrom: player, minDistance: 2, inViewOf: player, radius: 0.08 },
    1800,
    player.head,
  ),
);
await save('arranged', ...arrangedPlans(lShape));
await save(
  'layout',
  clearancePlan(lShape),
  await layoutPlan('Thirty items; a tick marks each front', lShape, 'treasure-hunt', 1, false),
);
await save(
  'relations',
  await layoutPlan('Living room', slanted, 'living-room', 1, true),
  await layoutPlan('Bedroom', slanted, 'bedroom', 1, true),
);
await save('containment', ...containmentPlans());
await previewScreenshot();
