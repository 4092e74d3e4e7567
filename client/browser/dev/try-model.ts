import { Box3, type Group, Vector3 } from 'three';
import { messageOf } from '../../../shared/errors.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { decodeModel, Model } from '../view/model.js';

const MOST_BYTES = 100 * 2 ** 20;
/** A model outside these sizes was not made in metres, or not for a room. */
const SIZE_M = { least: 0.03, most: 2, instead: 0.5 };

/** Stands a dropped glTF file on a surface. Returns what to tell the designer. */
export async function tryModel(
  file: File,
  { position, normal }: { position: Vec3; normal: Vec3 },
  shelf: Group,
): Promise<string> {
  if (!/\.gl(b|tf)$/i.test(file.name)) return `${file.name} is not a model. Drop a .glb file.`;
  if (file.size > MOST_BYTES) return `${file.name} is over ${MOST_BYTES / 2 ** 20} MB, which is too large to try.`;
  try {
    const gltf = await decodeModel(file, '');
    const longest = Math.max(...new Box3().setFromObject(gltf.scene).getSize(new Vector3()));
    const size = longest >= SIZE_M.least && longest <= SIZE_M.most ? longest : SIZE_M.instead;
    const model = new Model(Promise.resolve(gltf), { size });
    model.position.fromArray(position);
    model.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3(...normal));
    await model.ready;
    shelf.add(model);
    const scaled = size === longest ? '' : `, and is shown at ${size} m`;
    return `${file.name} is ${Number(longest.toPrecision(2))} m long${scaled}. To keep it, put it in assets.`;
  } catch (error) {
    return `${file.name} could not be read as one whole glTF file: ${messageOf(error)}`;
  }
}
