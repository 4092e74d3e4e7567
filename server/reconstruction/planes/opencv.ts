import { createRequire } from 'node:module';
import type { Outline } from '../../../shared/geometry/polygon.js';
import type { Raster } from '../../../shared/geometry/raster.js';

interface Owned {
  delete(): void;
}

interface Mat extends Owned {
  data: Uint8Array;
  data32S: Int32Array;
}

interface MatVector extends Owned {
  size(): number;
  get(index: number): Mat;
}

/** The part of opencv-wasm that is used. Nothing outside this file touches it. */
interface OpenCv {
  Mat: {
    new (rows?: number, columns?: number, type?: number): Mat;
    ones(rows: number, columns: number, type: number): Mat;
  };
  MatVector: new () => MatVector;
  CV_8UC1: number;
  MORPH_CLOSE: number;
  RETR_CCOMP: number;
  CHAIN_APPROX_SIMPLE: number;
  morphologyEx(source: Mat, target: Mat, operation: number, kernel: Mat): void;
  findContours(image: Mat, contours: MatVector, hierarchy: Mat, mode: number, method: number): void;
  approxPolyDP(curve: Mat, simplified: Mat, tolerance: number, closed: boolean): void;
  exceptionFromPtr(pointer: number): { msg: string };
}

let loaded: OpenCv | undefined;

/** Takes a tenth of a second the first time. */
export function loadOpenCv(): OpenCv {
  if (loaded) return loaded;
  // Loading installs handlers that would end the process on any stray rejection.
  const events = ['uncaughtException', 'unhandledRejection'];
  const emitter: NodeJS.EventEmitter = process;
  const before = events.map((event) => emitter.listeners(event));
  const { cv } = createRequire(import.meta.url)('opencv-wasm') as { cv: OpenCv };
  events.forEach((event, i) => {
    for (const listener of emitter.listeners(event))
      if (!before[i].includes(listener)) emitter.off(event, listener as () => void);
  });
  loaded = cv;
  return cv;
}

/** Runs `work`, frees every Mat that it passed to `own`, and turns OpenCV's thrown pointers into errors. */
function withOpenCv<T>(work: (cv: OpenCv, own: <O extends Owned>(object: O) => O) => T): T {
  const cv = loadOpenCv();
  const owned: Owned[] = [];
  try {
    return work(cv, (object) => {
      owned.push(object);
      return object;
    });
  } catch (error) {
    throw typeof error === 'number' ? new Error(`OpenCV: ${cv.exceptionFromPtr(error).msg}`) : error;
  } finally {
    for (const object of owned) object.delete();
  }
}

/** Fills the gaps in a mask that are narrower than `closing` cells. */
export function closeGaps(raster: Raster, closing: number): void {
  withOpenCv((cv, own) => {
    const image = own(new cv.Mat(raster.height, raster.width, cv.CV_8UC1));
    image.data.set(raster.cells);
    cv.morphologyEx(image, image, cv.MORPH_CLOSE, own(cv.Mat.ones(closing, closing, cv.CV_8UC1)));
    raster.cells.set(image.data);
  });
}

/** Each connected region of a mask as its outer ring and then its holes, after `closeGaps`. `tolerance` is in cells. */
export function traceRegions(raster: Raster, closing: number, tolerance: number): Outline[] {
  const { width, height, cells } = raster;
  closeGaps(raster, closing);
  return withOpenCv((cv, own) => {
    const image = own(new cv.Mat(height, width, cv.CV_8UC1));
    image.data.set(cells);
    const contours = own(new cv.MatVector());
    const hierarchy = own(new cv.Mat());
    cv.findContours(image, contours, hierarchy, cv.RETR_CCOMP, cv.CHAIN_APPROX_SIMPLE);
    const simplified = own(new cv.Mat());
    const rings = Array.from({ length: contours.size() }, (_, i) => {
      cv.approxPolyDP(own(contours.get(i)), simplified, tolerance, true);
      const flat = simplified.data32S;
      return {
        points: Array.from({ length: flat.length / 2 }, (__, k) =>
          raster.centreOf(flat[2 * k + 1] * width + flat[2 * k]),
        ),
        parent: hierarchy.data32S[4 * i + 3],
      };
    });
    return rings.flatMap((ring, i) => {
      if (ring.parent >= 0 || ring.points.length < 3) return [];
      return [
        [ring, ...rings.filter(({ parent, points }) => parent === i && points.length >= 3)].map(({ points }) => points),
      ];
    });
  });
}
