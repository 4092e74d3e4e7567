import { FreeSpace } from '../../../shared/mapping/free-space.js';
import { Layout } from '../../../shared/mapping/layout/layout.js';
import { median, quantile } from '../../../shared/math/statistics.js';
import { collide, layoutJudge, solid } from '../../../tests/harness/layout-judge.js';
import { exampleLayout, testRooms } from '../../../tests/harness/mapping-rooms.js';
import type { Figure } from '../../../tests/harness/measure.js';

const SEEDS = Number(process.env.ROOMLIGHT_SEEDS ?? 1000);
/** A Quest's labelled boxes are not quite level, and what stands on one may dip this far into it. */
const LABEL_SLACK_M = 0.01;

/** A 30-item layout with many seeds in every room, judged by code that shares nothing with the placer. */
export async function run(): Promise<Figure[]> {
  const items = await exampleLayout('treasure-hunt');
  const figures: Figure[] = [];
  for await (const { name, room, rig, labelled } of testRooms()) {
    const [space, judge] = [new FreeSpace(room, rig), layoutJudge(room)];
    const findings: string[] = [];
    const times: number[] = [];
    let [valid, all] = [0, 0];
    for (let seed = 0; seed < SEEDS; seed++) {
      const start = process.cpuUsage();
      const { placed } = Layout.generate(space, items, seed);
      const { user, system } = process.cpuUsage(start);
      times.push((user + system) / 1000);
      const boxes = placed.flatMap((item) =>
        item.valid ? [solid(item.name, item.position, item.quaternion, item.size)] : [],
      );
      const clashes = boxes.flatMap((box) =>
        labelled
          .filter((other) => collide(box, other, LABEL_SLACK_M))
          .map((other) => `${box.name} overlaps the labelled ${other.name}`),
      );
      findings.push(...[...judge(placed), ...clashes].map((finding) => `seed ${seed}: ${finding}`));
      valid += boxes.length;
      all += placed.length;
    }
    figures.push(
      {
        name: `${name}: faults`,
        value: findings.length,
        note: findings.slice(0, 3).join('; ') || `${SEEDS} seeds; ${((100 * valid) / all).toFixed(1)}% of items valid`,
      },
      {
        name: `${name}: one layout`,
        value: median(times),
        unit: 'ms CPU',
        note: `95th percentile ${quantile(times, 0.95).toFixed(0)} ms`,
      },
    );
  }
  return figures;
}
