import { Matrix4 } from 'three';
import type { Rigid } from '../math/rigid.js';

export function rigidToMatrix({ rotation: r, translation: t }: Rigid): Matrix4 {
  return new Matrix4(r[0], r[1], r[2], t[0], r[3], r[4], r[5], t[1], r[6], r[7], r[8], t[2], 0, 0, 0, 1);
}
