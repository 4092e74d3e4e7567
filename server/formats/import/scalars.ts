export type Scalar = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float32' | 'Float64';

export const SCALAR_BYTES: Record<Scalar, number> = {
  Int8: 1,
  Uint8: 1,
  Int16: 2,
  Uint16: 2,
  Int32: 4,
  Uint32: 4,
  Float32: 4,
  Float64: 8,
};

/** A switch, because looking the method up by its name is several times slower. */
export function readScalar(view: DataView, type: Scalar, at: number, isLittleEndian: boolean): number {
  switch (type) {
    case 'Float32':
      return view.getFloat32(at, isLittleEndian);
    case 'Uint8':
      return view.getUint8(at);
    case 'Float64':
      return view.getFloat64(at, isLittleEndian);
    case 'Int32':
      return view.getInt32(at, isLittleEndian);
    case 'Uint32':
      return view.getUint32(at, isLittleEndian);
    case 'Int16':
      return view.getInt16(at, isLittleEndian);
    case 'Uint16':
      return view.getUint16(at, isLittleEndian);
    default:
      return view.getInt8(at);
  }
}
