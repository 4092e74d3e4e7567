import { withTwoTerms } from '../../../calibration/fit-camera.js';
import { type Lens, resizeLens } from '../../../shared/geometry/lens.js';
import { compose, IDENTITY, type Rigid } from '../../../shared/math/rigid.js';
import { column } from '../../../shared/math/rotation.js';
import type { Rig, RigProjector, RigSensor } from '../../../shared/rig/rig.js';
import { COLOR_SIZE, DEPTH_SIZE, flipCameraLens, flipProjectorLens, HALF_TURN } from './conventions.js';

const NAMESPACES =
  'xmlns:i="http://www.w3.org/2001/XMLSchema-instance" xmlns="http://schemas.datacontract.org/2004/07/RoomAliveToolkit"';
const ARRAYS_NAMESPACE = 'xmlns:a="http://schemas.microsoft.com/2003/10/Serialization/Arrays"';
const BYTE_ORDER_MARK = '\uFEFF';

type Lines = string[];

/** The Toolkit's Unity reader is ASCII only, so everything else becomes a character reference. */
const escapeText = (text: string): string =>
  text.replace(/[^ -~]|[<>&"']/gu, (character) => `&#${character.codePointAt(0)};`);
const leaf = (name: string, value: string | number | boolean): Lines => [
  `<${name}>${escapeText(String(value))}</${name}>`,
];

function element(name: string, children: Lines[], attributes = ''): Lines {
  return [`<${name}${attributes && ` ${attributes}`}>`, ...children.flat().map((line) => `  ${line}`), `</${name}>`];
}

function matrix(name: string, columns: number[][]): Lines {
  const values = columns.map((entries) =>
    element(
      'a:ArrayOfdouble',
      entries.map((value) => leaf('a:double', value)),
    ),
  );
  return element(name, [element('ValuesByColumn', values, ARRAYS_NAMESPACE)]);
}

function pose(name: string, { rotation, translation }: Rigid): Lines {
  return matrix(name, [...([0, 1, 2] as const).map((axis) => [...column(rotation, axis), 0]), [...translation, 1]]);
}

const intrinsics = (name: string, { fx, fy, cx, cy }: Lens): Lines =>
  matrix(name, [
    [fx, 0, 0],
    [0, fy, 0],
    [cx, cy, 1],
  ]);
const distortion = (name: string, { k1, k2 }: Lens): Lines => matrix(name, [[k1, k2]]);

// Children are in alphabetical order, because the Toolkit's reader silently skips any that are not.

function camera({ name, unit, model, worldFromSensor }: RigSensor): Lines {
  const depth = flipCameraLens(resizeLens(withTwoTerms(model.depthLens), DEPTH_SIZE.width, DEPTH_SIZE.height));
  const color = flipCameraLens(
    resizeLens(withTwoTerms(model.color?.lens ?? model.depthLens), COLOR_SIZE.width, COLOR_SIZE.height),
  );
  return element('ProjectorCameraEnsemble.Camera', [
    element('calibration', [
      intrinsics('colorCameraMatrix', color),
      distortion('colorLensDistortion', color),
      intrinsics('depthCameraMatrix', depth),
      distortion('depthLensDistortion', depth),
      pose('depthToColorTransform', compose(HALF_TURN, compose(model.color?.colorFromDepth ?? IDENTITY, HALF_TURN))),
    ]),
    leaf('hostNameOrAddress', unit),
    leaf('name', name),
    pose('pose', compose(worldFromSensor, HALF_TURN)),
  ]);
}

function projector({ name, unit, lens, worldFromProjector }: RigProjector, displayIndex: number): Lines {
  return element('ProjectorCameraEnsemble.Projector', [
    intrinsics('cameraMatrix', flipProjectorLens(lens)),
    leaf('displayIndex', displayIndex),
    leaf('height', lens.height),
    leaf('hostNameOrAddress', unit),
    distortion('lensDistortion', lens),
    leaf('lockIntrinsics', false),
    leaf('name', name),
    pose('pose', compose(worldFromProjector, HALF_TURN)),
    leaf('width', lens.width),
  ]);
}

/** A rig as a Toolkit calibration file of the current dialect, in the rig's own world. */
export function writeEnsemble({ sensors, projectors }: Rig): string {
  // Display 0 is usually the computer's own monitor.
  const displayIndexOf = (index: number): number =>
    projectors.slice(0, index + 1).filter(({ unit }) => unit === projectors[index].unit).length;
  const root = element(
    'ProjectorCameraEnsemble',
    [
      element('cameras', sensors.map(camera)),
      leaf('name', 'Roomlight'),
      element(
        'projectors',
        projectors.map((each, i) => projector(each, displayIndexOf(i))),
      ),
    ],
    NAMESPACES,
  );
  return `${BYTE_ORDER_MARK}${['<?xml version="1.0" encoding="utf-8"?>', ...root].join('\r\n')}\r\n`;
}
