import { expect, it } from 'vitest';
import { scanRoom } from './scan.js';

it('averages the room, and leaves out a passer-by and a stray far reading', async () => {
  const info = { product: 'Test', model: { depthLens: { width: 4, height: 1 }, color: null } };
  let frame = 0;
  const read = async () => {
    const wall = 3000 + (++frame % 2 ? 4 : -4);
    return {
      depthMm: Uint16Array.of(
        wall,
        frame > 10 ? 1500 + 20 * frame : wall,
        frame === 7 ? 7000 : wall,
        frame > 10 ? 0 : wall,
      ),
    };
  };
  const { depth, noise } = await scanRoom({ info, read });
  expect([...depth].map((z) => z.toFixed(3))).toEqual(['3.000', '3.000', '3.000', '0.000']);
  expect(noise[0]).toBeCloseTo(0.004, 5);
  expect(noise[1]).toBeGreaterThan(noise[0]);
});
