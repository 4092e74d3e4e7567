import { KINECT_SKELETON } from '../../shared/motion/skeleton.js';

/** Rows of a Kinect joint CSV in which someone 2.5 m from the sensor faces it and raises the right hand, at an uneven rate. */
export function wavingRows(count = 40) {
  return Array.from({ length: count }, (_, frame) => [
    89810293609 + 333333 * frame + 20000 * (frame % 3),
    ...KINECT_SKELETON.joints.flatMap(({ name, rest: [x, y, z] }) => {
      const lift = /^(wrist|hand|handTip|thumb)Right$/.test(name) ? frame / count : 0;
      return [x, y - 1.1 + 0.7 * lift, z + 2.5 - 0.2 * lift].map((value) => Number(value.toFixed(4))).concat(2);
    }),
  ]);
}

export const toCsv = (rows) => rows.map((row) => `${row.join(',')},\n`).join('');
