import { instantiate, type Kernels } from '#kernels';

const PAGE_BYTES = 65_536;
/** Arrays start on a cache line, and one more follows each, since kernels work a whole vector at a time. */
const LINE_BYTES = 64;

type ArrayType = {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): ArrayBufferView;
};
type Layout = Record<string, readonly [type: ArrayType, length: number]>;
type Arrays<L extends Layout> = { [Name in keyof L]: InstanceType<L[Name][0]> };

let instance: Kernels | undefined;

/**
 * This thread's kernels, and arrays in their memory, whose `byteOffset` is the address to pass. The arrays hold
 * whatever was there before, and last until the next call.
 */
export function workspace<L extends Layout>(layout: L): Arrays<L> & { kernels: Kernels } {
  instance ??= instantiate();
  const { memory, scratchStart } = instance;
  const nextLine = (address: number): number => (Math.ceil(address / LINE_BYTES) + 1) * LINE_BYTES;
  let end = nextLine(scratchStart.value);
  const placed = Object.entries(layout).map(([name, [Type, length]]) => {
    const start = end;
    end = nextLine(start + length * Type.BYTES_PER_ELEMENT);
    return { name, Type, start, length };
  });
  if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES));
  const arrays = placed.map(({ name, Type, start, length }) => [name, new Type(memory.buffer, start, length)]);
  return { ...Object.fromEntries(arrays), kernels: instance };
}
