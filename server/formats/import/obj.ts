import { type FileMesh, ShapeBuilder } from './shape-builder.js';
import { parseDecimal } from './text-numbers.js';

/** The faces of a Wavefront OBJ file, with vertex colours where it has them. Materials are not read. */
export function parseObj(text: string, path: string): FileMesh {
  const mesh = new ShapeBuilder(path);
  let lineNumber = 0;
  let carried = '';
  for (const [, raw] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    lineNumber++;
    const line = (carried + raw.split('#', 1)[0]).trim();
    carried = line.endsWith('\\') ? `${line.slice(0, -1)} ` : '';
    if (carried) continue;
    const [keyword, ...words] = line.split(/\s+/);
    if (keyword === 'v') {
      const numbers = words.map(parseDecimal);
      if (numbers.length < 3 || numbers.some(Number.isNaN))
        mesh.refuse(`is damaged or cut off at line ${lineNumber}: a vertex needs three numbers.`);
      const color = numbers.length >= 6 ? numbers.slice(3, 6) : undefined;
      mesh.addVertex(numbers, color?.every((value) => value <= 1) ? color.map((value) => 255 * value) : color);
    } else if (keyword === 'f') {
      const parts = words.map((word) => word.split('/'));
      const isWhole = parts.every((part) => /^[-+]?0*[1-9]\d*$/.test(part[0]) && part.length === parts[0].length);
      if (parts.length < 3 || !isWhole)
        mesh.refuse(
          `is damaged or cut off at line ${lineNumber}: a face needs three or more vertex numbers, all in one form.`,
        );
      mesh.addFace(
        parts.map(([index]) => (index.startsWith('-') ? mesh.vertexCount + Number(index) : Number(index) - 1)),
      );
    }
  }
  return mesh.finish();
}
