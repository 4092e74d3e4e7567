import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { ProjectorInfo } from '../../../shared/devices/projector.js';
import type { SensorModel } from '../../../shared/devices/sensor.js';
import { InputError, messageOf } from '../../../shared/errors.js';
import type { Lens } from '../../../shared/geometry/lens.js';
import { nearestRotation } from '../../../shared/math/fit-rigid.js';
import { compose, type Rigid } from '../../../shared/math/rigid.js';
import { fromColumns, isRotation } from '../../../shared/math/rotation.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { NO_DEPTH_BIAS, type Rig } from '../../../shared/rig/rig.js';
import { MAX_DEVICES, MAX_IMAGE_SIDE } from '../../../shared/rig/schema.js';
import { nameSchema } from '../../../shared/validation.js';
import { MEGABYTE, readText } from '../read-file.js';
import { COLOR_SIZE, DEPTH_SIZE, flipCameraLens, flipProjectorLens, HALF_TURN } from './conventions.js';

const MAX_XML_BYTES = 4 * MEGABYTE;
const ROOT = 'ProjectorCameraEnsemble';

/** One element of the file, which knows how to name itself in an error. */
class Element {
  constructor(
    private readonly node: unknown,
    readonly label: string,
  ) {}

  /** Element names are matched without case, because the two dialects differ in it. */
  children(...names: string[]): Element[] {
    if (typeof this.node !== 'object' || this.node === null) return [];
    const wanted = names.map((name) => name.toLowerCase());
    const found = Object.entries(this.node).filter(([name]) => wanted.includes(name.toLowerCase()));
    return found.flatMap(([, value]) => [value].flat()).map((node) => new Element(node, this.label));
  }

  child(name: string): Element {
    return this.children(name)[0] ?? new Element(undefined, this.label);
  }

  get text(): string {
    return typeof this.node === 'string' ? this.node : '';
  }

  named(label: string): Element {
    return new Element(this.node, label);
  }

  fail(reason: string): never {
    throw new InputError(`${this.label} ${reason}`);
  }

  /** A matrix as its columns, or null when it is absent or nil. */
  columns(name: string, count: number, rows: number): number[][] | null {
    const columns = this.child(name).child('ValuesByColumn').children('ArrayOfdouble');
    if (columns.length === 0) return null;
    const values = columns.map((column) => column.children('double').map(({ text }) => this.numberIn(name, text)));
    if (values.length !== count || values.some((column) => column.length < rows))
      this.fail(`has a ${name} that is not ${rows}x${count}.`);
    return values;
  }

  private numberIn(name: string, text: string): number {
    if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text))) return Number(text);
    const hint = /\d,\d/.test(text) ? 'Write numbers with a decimal point.' : 'A failed solve leaves such values.';
    return this.fail(`has "${text.slice(0, 30)}" in its ${name}, which is not a finite number. ${hint}`);
  }
}

interface ToolkitDevice {
  name: string;
  unit: string;
  element: Element;
}

/** A Toolkit calibration file, in either dialect, converted to our conventions. */
export class Ensemble {
  readonly cameras: (ToolkitDevice & { model: SensorModel })[];
  readonly projectors: (ToolkitDevice & ProjectorInfo)[];

  static async read(path: string): Promise<Ensemble> {
    return new Ensemble(await readText(path, MAX_XML_BYTES), path);
  }

  constructor(xml: string, path: string) {
    const root = parseRoot(xml.trim(), path);
    this.cameras = devicesOf(root, 'Camera').map((device) => ({ ...device, model: readModel(device.element) }));
    this.projectors = devicesOf(root, 'Projector').map((device) => ({ ...device, ...readSize(device.element) }));
  }

  /** The stored solution, in the file's own world. */
  rig(): Rig {
    const unsolved =
      'has not been solved. Run Solve in the Toolkit and save, or give its capture folder to "roomlight solve".';
    const poseOf = (element: Element): Rigid =>
      compose(readRigid(element, 'pose') ?? element.fail(unsolved), HALF_TURN);
    return {
      projectors: this.projectors.map(({ name, unit, element, width, height }) => {
        const lens = readLens(element, 'cameraMatrix', 'lensDistortion', { width, height }) ?? element.fail(unsolved);
        return { name, unit, lens: flipProjectorLens(lens), worldFromProjector: poseOf(element) };
      }),
      sensors: this.cameras.map(({ name, unit, element, model }) => ({
        name,
        unit,
        model,
        depthBias: NO_DEPTH_BIAS,
        worldFromSensor: poseOf(element),
      })),
    };
  }
}

function parseRoot(xml: string, path: string): Element {
  if (/<!DOCTYPE/i.test(xml)) throw new InputError(`${path} has a DOCTYPE, which no Toolkit file has.`);
  const validity = XMLValidator.validate(xml);
  if (validity !== true)
    throw new InputError(
      `${path} is cut off or not XML (line ${validity.err.line}): ${validity.err.msg.slice(0, 120)}`,
    );
  let document: unknown;
  try {
    document = new XMLParser({ removeNSPrefix: true, parseTagValue: false, htmlEntities: true }).parse(xml);
  } catch (error) {
    throw new InputError(`${path} is not readable XML: ${messageOf(error)}`);
  }
  const [root] = new Element(document, path).children(ROOT);
  if (!root) throw new InputError(`${path} is not a RoomAlive Toolkit file: its root is not ${ROOT}.`);
  return root;
}

function devicesOf(root: Element, kind: 'Camera' | 'Projector'): ToolkitDevice[] {
  const noun = kind.toLowerCase();
  const elements = root.child(`${noun}s`).children(kind, `${ROOT}.${kind}`);
  if (elements.length === 0) root.fail(`lists no ${noun}.`);
  if (elements.length > MAX_DEVICES) root.fail(`lists ${elements.length} ${noun}s; the limit is ${MAX_DEVICES}.`);
  const names = elements.map((element) => element.child('name').text);
  return elements.map((element, i) => {
    const name = names[i];
    if (!nameSchema.safeParse(name).success) root.fail(`has a ${noun} whose name is empty or over 100 characters.`);
    if (names.indexOf(name) !== i) root.fail(`has two ${noun}s named "${name}".`);
    const unit = element.child('hostNameOrAddress').text.slice(0, 100) || 'localhost';
    return { name, unit, element: element.named(`${root.label}: ${noun} "${name}"`) };
  });
}

const SAVED_TOO_EARLY = 'The file was saved before Acquire. Open it in the Toolkit, run Acquire and save it again.';

function readModel(camera: Element): SensorModel {
  const calibration = camera.child('calibration');
  const depthLens = readLens(calibration, 'depthCameraMatrix', 'depthLensDistortion', DEPTH_SIZE);
  const colorLens = readLens(calibration, 'colorCameraMatrix', 'colorLensDistortion', COLOR_SIZE);
  const colorFromDepth = readRigid(calibration, 'depthToColorTransform');
  if (!depthLens || !colorLens || !colorFromDepth) camera.fail(`has no lenses. ${SAVED_TOO_EARLY}`);
  return {
    depthLens: flipCameraLens(depthLens),
    color: { lens: flipCameraLens(colorLens), colorFromDepth: compose(HALF_TURN, compose(colorFromDepth, HALF_TURN)) },
  };
}

function readSize(projector: Element): ProjectorInfo {
  const [width, height] = ['width', 'height'].map((name) => Number(projector.child(name).text));
  if (width === 0 || height === 0) projector.fail(`has no size. ${SAVED_TOO_EARLY}`);
  if (![width, height].every((side) => Number.isInteger(side) && side >= 2 && side <= MAX_IMAGE_SIDE)) {
    projector.fail(`has a width or height that is not a whole number from 2 to ${MAX_IMAGE_SIDE}.`);
  }
  return { width, height };
}

function readLens(parent: Element, matrixName: string, radialName: string, size: ProjectorInfo): Lens | null {
  const matrix = parent.columns(matrixName, 3, 3);
  if (!matrix) return null;
  const [[fx], [, fy], [cx, cy]] = matrix;
  if (!(fx > 0 && fy > 0))
    parent.fail(`has a focal length of ${Math.min(fx, fy)} in its ${matrixName}, which no lens has.`);
  const [k1, k2] = parent.columns(radialName, 1, 2)?.[0] ?? [0, 0];
  return { ...size, fx, fy, cx, cy, k1, k2 };
}

function readRigid(parent: Element, name: string): Rigid | null {
  const columns = parent.columns(name, 4, 4);
  if (!columns) return null;
  const [x, y, z, translation] = columns.map((column) => column.slice(0, 3) as Vec3);
  const rotation = fromColumns(x, y, z);
  if (!isRotation(rotation, 1e-3))
    parent.fail(`has a ${name} that is scaled or mirrored, not a rotation and a translation.`);
  return { rotation: nearestRotation(rotation), translation };
}
