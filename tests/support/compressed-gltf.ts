import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';

/** Writes a GLB's contents again, with one of the two extensions that compress. */
export async function writeCompressed(
  path: string,
  glb: Uint8Array,
  extension: typeof EXTMeshoptCompression | typeof KHRDracoMeshCompression,
): Promise<void> {
  await MeshoptEncoder.ready;
  const io = new NodeIO()
    .registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });
  const document = await io.readBinary(glb);
  document.createExtension(extension as typeof EXTMeshoptCompression).setRequired(true);
  await io.write(path, document);
}
