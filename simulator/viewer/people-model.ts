import { BufferAttribute, BufferGeometry, CapsuleGeometry, Quaternion, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Body, BodyPart } from '../scene/body.js';
import { minus, times, type Vector } from '../vectors.js';
import { roomLightOn } from './room-model.js';

const ALBEDOS: Record<BodyPart, Vector> = {
  skin: [0.62, 0.42, 0.3],
  hair: [0.02, 0.015, 0.01],
  ball: [0.9, 0.75, 0.1],
  shirt: [0.55, 0.62, 0.72],
  trousers: [0.1, 0.14, 0.26],
  shoe: [0.8, 0.8, 0.8],
};
/** People would be silhouettes in a room this dim. */
const FILL_LIGHT = 7;
const TEMPLATE = new CapsuleGeometry(1, 2, 5, 12);
const AXIS = new Vector3(0, 1, 0);

/** The simulator's people as one mesh that follows their capsules. */
export class PeopleModel {
  geometry = new BufferGeometry();
  private capsuleCount = 0;

  pose(bodies: Body[]): void {
    const capsules = bodies.flatMap((body) => body.capsules);
    if (capsules.length !== this.capsuleCount) this.resize(capsules.length);
    if (capsules.length === 0) return;
    const [templatePositions, templateNormals] = ['position', 'normal'].map((name) => TEMPLATE.getAttribute(name));
    const [position, normal, albedo, ambient] = ['position', 'normal', 'albedo', 'ambient'].map((name) =>
      this.geometry.getAttribute(name),
    );
    const turn = new Quaternion();
    const outwards = new Vector3();
    capsules.forEach(({ from, to, radius, part }, k) => {
      turn.setFromUnitVectors(AXIS, outwards.set(...minus(to, from)).normalize());
      for (let i = 0, at = k * templatePositions.count; i < templatePositions.count; i++, at++) {
        const { x, y, z } = outwards.fromBufferAttribute(templateNormals, i).applyQuaternion(turn);
        const end = templatePositions.getY(i) > 0 ? to : from;
        position.setXYZ(at, end[0] + radius * x, end[1] + radius * y, end[2] + radius * z);
        normal.setXYZ(at, x, y, z);
        albedo.setXYZ(at, ...ALBEDOS[part]);
        ambient.setXYZ(at, ...times(roomLightOn([x, y, z]), FILL_LIGHT));
      }
    });
    for (const attribute of [position, normal, albedo, ambient]) attribute.needsUpdate = true;
  }

  private resize(capsuleCount: number): void {
    this.geometry.dispose();
    this.capsuleCount = capsuleCount;
    this.geometry = capsuleCount > 0 ? mergeGeometries(Array(capsuleCount).fill(TEMPLATE)) : new BufferGeometry();
    const size = 3 * capsuleCount * TEMPLATE.getAttribute('position').count;
    for (const name of ['albedo', 'ambient'])
      this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(size), 3));
  }
}
