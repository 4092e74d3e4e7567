import {
  Bone,
  BufferAttribute,
  type BufferGeometry,
  CapsuleGeometry,
  Matrix4,
  MeshStandardMaterial,
  Quaternion,
  Skeleton as Rig,
  SkinnedMesh,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Pose } from '../../../../shared/motion/pose.js';
import type { Joint, Skeleton } from '../../../../shared/motion/skeleton.js';

/** Of the limb that ends at a joint, by the joint's name without its side. */
const RADII_M: Record<string, number> = {
  spineMid: 0.11,
  spineShoulder: 0.115,
  neck: 0.045,
  head: 0.09,
  shoulder: 0.06,
  elbow: 0.047,
  wrist: 0.036,
  hand: 0.032,
  handTip: 0.024,
  thumb: 0.014,
  hip: 0.085,
  knee: 0.072,
  ankle: 0.052,
  foot: 0.04,
};
const SIDE_COLORS: Record<string, number[]> = { Left: [0.12, 0.45, 0.9], Right: [1, 0.5, 0.1], '': [0.7, 0.73, 0.8] };
/** The torso's capsules stop short of their joints, or their round ends would swallow the neck. */
const SPANS: Record<string, number[]> = { spineShoulder: [0, 0.7], head: [0.8, 1.05] };

/** A limb has two bones, one at each end, so that it stretches to any player's proportions. */
function limbOf({ name, rest }: Joint, parent: Joint, index: number): BufferGeometry {
  const [, part, side = ''] = name.match(/^(.*?)(Left|Right)?$/s) ?? [];
  const [start, end] = [new Vector3(...parent.rest), new Vector3(...rest)];
  const axis = end.clone().sub(start);
  const [from, to] = Object.hasOwn(SPANS, part) ? SPANS[part] : [0, 1];
  const radius = Object.hasOwn(RADII_M, part) ? RADII_M[part] : 0.03;
  const geometry = new CapsuleGeometry(radius, (to - from) * axis.length(), 6, 16)
    .applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), axis.clone().normalize()))
    .translate(
      ...start
        .clone()
        .addScaledVector(axis, (from + to) / 2)
        .toArray(),
    );
  const positions = geometry.getAttribute('position');
  const vertices = Array.from({ length: positions.count }, (_, i) => new Vector3().fromBufferAttribute(positions, i));
  const shares = vertices.map((vertex) =>
    part === 'head' ? 1 : Math.min(1, Math.max(0, vertex.sub(start).dot(axis) / (axis.lengthSq() || 1))),
  );
  return geometry
    .setAttribute(
      'skinIndex',
      new BufferAttribute(Uint16Array.from(shares.flatMap(() => [2 * index, 2 * index + 1, 0, 0])), 4),
    )
    .setAttribute(
      'skinWeight',
      new BufferAttribute(Float32Array.from(shares.flatMap((share) => [1 - share, share, 0, 0])), 4),
    )
    .setAttribute('color', new BufferAttribute(Float32Array.from(shares.flatMap(() => SIDE_COLORS[side])), 3));
}

/** A mannequin skinned to a clip's skeleton. Its left side is blue and its right side orange. */
export class SkinnedFigure {
  readonly mesh: SkinnedMesh<BufferGeometry, MeshStandardMaterial>;
  private readonly bones: Bone[];

  constructor(private readonly skeleton: Skeleton) {
    const { joints } = skeleton;
    const limbs = joints.map((joint, index) => limbOf(joint, joints[joint.parent] ?? joint, index));
    this.mesh = new SkinnedMesh(
      mergeGeometries(limbs),
      new MeshStandardMaterial({ vertexColors: true, roughness: 0.6 }),
    );
    this.bones = joints.flatMap(() => [new Bone(), new Bone()]);
    this.mesh.add(...this.bones);
    this.mesh.frustumCulled = false;
    this.pose(joints.map(({ rest }) => ({ position: rest, quaternion: [0, 0, 0, 1], confidence: 1 })));
    this.mesh.updateMatrixWorld(true);
    this.mesh.bind(new Rig(this.bones), new Matrix4());
  }

  pose(pose: Pose): void {
    for (const [index, { position, quaternion }] of pose.entries()) {
      const [start, end] = this.bones.slice(2 * index, 2 * index + 2);
      start.position.fromArray(pose[this.skeleton.joints[index].parent]?.position ?? position);
      end.position.fromArray(position);
      end.quaternion.copy(start.quaternion.fromArray(quaternion));
    }
  }

  dispose(): void {
    this.mesh.removeFromParent();
    for (const resource of [this.mesh.geometry, this.mesh.material, this.mesh.skeleton]) resource.dispose();
  }
}
