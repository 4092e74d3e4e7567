/** Triangles wind counter-clockwise seen from the side that light falls on. */
export interface TriangleMesh {
  positions: Float32Array;
  indices: Uint32Array;
}
