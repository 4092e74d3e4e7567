import { Enclosure } from '../../../shared/geometry/enclosure.js';
import type { Outline, Ring } from '../../../shared/geometry/polygon.js';
import { type Random, seededRandom } from '../../../shared/math/random.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { recipeEnclosure, recipeShape } from '../../../tests/harness/enclosure-recipe.js';
import { type Figure, time } from '../../../tests/harness/measure.js';

const FOOTPRINTS = 5000;
const PASSES = 10;

function rectangle([x, y]: Vec2, width: number, depth: number, angle: number): Ring {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([i, j]): Vec2 => [x + (i * width * cos - j * depth * sin) / 2, y + (i * width * sin + j * depth * cos) / 2]);
}

/** A 40 x 30 m hall: 40 bays of four corners around it, and ten square pillars. */
function hall(random: Random): Outline {
  const outer = Array.from({ length: 40 }, (_, bay) => {
    const inset = 0.7 + 0.2 * random();
    return [
      [0, 1],
      [0.5, 1],
      [0.5, inset],
      [1, inset],
    ].map(([share, reach]): Vec2 => {
      const angle = (2 * Math.PI * (bay + share)) / 40;
      return [20 * reach * Math.cos(angle), 15 * reach * Math.sin(angle)];
    });
  }).flat();
  const pillars = Array.from({ length: 10 }, (_, i) =>
    rectangle([4 * (i % 5) - 8, i < 5 ? -4 : 4], 0.8, 0.8, random()),
  );
  return [outer, ...pillars];
}

/** Table-sized footprints at any angle in a plan of 200 vertices, against the published recipe. */
export async function run(): Promise<Figure[]> {
  const random = seededRandom(1);
  const plan = hall(random);
  const [enclosure, recipe] = [new Enclosure(plan), recipeEnclosure(plan)];
  const anywhere = (): Vec2 => [40 * random() - 20, 30 * random() - 15];
  const nearAnEdge = (): Vec2 => {
    const [x, y] = plan.flat()[Math.floor(200 * random())];
    return [x + 3 * random() - 1.5, y + 3 * random() - 1.5];
  };
  const figures: Figure[] = [];
  for (const [name, centre] of Object.entries({ anywhere, 'near an edge': nearAnEdge })) {
    const footprints = Array.from({ length: FOOTPRINTS }, () =>
      rectangle(centre(), 0.6 + 1.4 * random(), 0.6 + 0.6 * random(), 7 * random()),
    );
    const shapes = footprints.map(recipeShape);
    const differing = footprints.filter((footprint, i) => enclosure.contains(footprint) !== recipe(shapes[i])).length;
    let inside = 0;
    const ours = await time(() => {
      inside = 0;
      for (let i = 0; i < PASSES * FOOTPRINTS; i++) if (enclosure.contains(footprints[i % FOOTPRINTS])) inside++;
    }, 21);
    const theirs = await time(() => shapes.filter(recipe), 21);
    const [rate, peerRate] = [(PASSES * FOOTPRINTS) / ours.medianMs / 1000, FOOTPRINTS / theirs.medianMs / 1000];
    figures.push(
      {
        name: `${name}: checks`,
        value: rate,
        unit: 'million/s',
        note: `${Math.round((100 * inside) / PASSES / FOOTPRINTS)}% fit`,
      },
      { name: `${name}: the recipe`, value: peerRate, unit: 'million/s', note: `${differing} answers differ` },
      { name: `${name}: speed-up`, value: rate / peerRate, unit: 'x', note: 'goal: 10' },
    );
  }
  const preparing = await time(() => new Enclosure(plan));
  const peer = await time(() => recipeEnclosure(plan));
  return [
    ...figures,
    {
      name: 'preparing the plan',
      value: preparing.medianMs,
      unit: 'ms',
      note: `the recipe: ${peer.medianMs.toFixed(1)} ms`,
    },
  ];
}
