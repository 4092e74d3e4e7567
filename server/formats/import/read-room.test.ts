import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import fc from 'fast-check';
import { validateBytes } from 'gltf-validator';
import { FrontSide, Matrix4, PerspectiveCamera, Quaternion, Ray, Vector3 } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../shared/errors.js';
import { unproject } from '../../../shared/geometry/lens.js';
import { treeOf } from '../../../shared/geometry/mesh-tree.js';
import { FreeSpace } from '../../../shared/mapping/free-space.js';
import { Layout } from '../../../shared/mapping/layout/layout.js';
import { transform } from '../../../shared/math/rigid.js';
import { scale } from '../../../shared/math/vec3.js';
import { boxRoom } from '../../../shared/room/box-room.js';
import { generateRoom, meshOfFaces } from '../../../shared/room/generate.js';
import { areaOf, rectangle } from '../../../shared/room/outlines.js';
import { sampleRoom } from '../../../shared/room/samples.js';
import { roomSchema } from '../../../shared/room/schema.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';
import { scratchFolders } from '../../../tests/support/cli.js';
import { writeCompressed } from '../../../tests/support/compressed-gltf.js';
import { roomFromMesh } from '../../reconstruction/room-from-mesh.js';
import { writeGltf } from '../export/gltf.js';
import { writeObj } from '../export/obj.js';
import { writePly } from '../export/ply.js';
import { parseObj } from './obj.js';
import { parsePly } from './ply.js';
import { readRoomFile } from './read-room.js';

const folder = scratchFolders();
function saved(name, contents) {
  const path = join(folder(), name);
  writeFileSync(
    path,
    typeof contents === 'string' || ArrayBuffer.isView(contents) ? contents : JSON.stringify(contents),
  );
  return path;
}
const read = (name, contents, options) => readRoomFile(saved(name, contents), options);
const planesOf = ({ surfaces }) =>
  surfaces
    .filter(({ label }) => label !== 'other')
    .map(({ label, normal, offset }) => `${label} ${[...normal, offset].map((value) => Math.round(100 * value) + 0)}`)
    .sort();

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((c) => [3.5 * (c & 1), 1.25 * (c & 2), c & 4]);
const QUADS = [
  [0, 4, 5, 1],
  [2, 3, 7, 6],
  [0, 1, 3, 2],
  [4, 6, 7, 5],
  [0, 2, 6, 4],
  [1, 5, 7, 3],
];
const obj = (corners = CORNERS, quads = QUADS, index = (i) => i + 1) =>
  `${[...corners.map((corner) => `v ${corner.join(' ')}`), ...quads.map((quad) => `f ${quad.map(index).join(' ')}`)].join('\n')}\n`;
const plyHeader = (format) =>
  `ply\nformat ${format} 1.0\nelement vertex 8\nproperty double x\nproperty double y\nproperty double z\nelement face 6\nproperty list uchar uchar vertex_index\nend_header\n`;
const ply = `${plyHeader('ascii')}${[...CORNERS, ...QUADS.map((quad) => [4, ...quad])].map((row) => row.join(' ')).join('\n')}\n`;
const bigEndian = Buffer.concat([
  Buffer.from(plyHeader('binary_big_endian')),
  Buffer.from(new Float64Array(CORNERS.flat()).buffer).swap64(),
  Buffer.from(QUADS.flatMap((quad) => [4, ...quad])),
]);
const BOX = [
  'ceiling 0,-100,0,-250',
  'floor 0,100,0,0',
  'wall -100,0,0,-350',
  'wall 0,0,-100,-400',
  'wall 0,0,100,0',
  'wall 100,0,0,0',
];
const centimetres = obj(CORNERS.map((corner) => scale(corner, 100)));
const zUp = obj(CORNERS.map(([x, y, z]) => [x, -z, y]));
const polygon = (...coordinates) => ({ type: 'Polygon', coordinates });
const PLAN = [
  [0, 0],
  [2, 0],
  [3.5, 0],
  [3.5, -4],
  [0, -4],
  [0, 0],
];

/** The same box, built of solid slabs that run into each other at the corners. */
function slabs(thickness, hasRoof) {
  const size = [3.5, 2.5, 4];
  const sides = [0, 1, 2]
    .flatMap((axis) => [0, 1].map((end) => ({ axis, end })))
    .filter(({ axis, end }) => hasRoof || axis !== 1 || end === 0);
  const corners = sides.flatMap(({ axis, end }) =>
    CORNERS.map((corner) =>
      corner.map((value, k) => {
        if (k === axis) return end * size[k] + thickness * (Math.sign(value) + end - 1);
        return value > 0 ? value + (hasRoof || k !== 1 ? thickness : 0) : -thickness;
      }),
    ),
  );
  return obj(
    corners,
    sides.flatMap((_, i) => QUADS.map((quad) => quad.toReversed().map((corner) => 8 * i + corner))),
  );
}

it.each([
  [0.1, true],
  [0.3, true],
  [0.2, false],
])(
  'a model with solid walls of %f m (roof: %s) has only the faces that are in the room',
  async (thickness, hasRoof) => {
    const room = await read('house.obj', slabs(thickness, hasRoof));
    expect(planesOf(room)).toEqual(BOX.slice(hasRoof ? 0 : 1));
    expect(room.surfaces).toHaveLength(hasRoof ? 6 : 5);
    expect(room.surfaces.find(({ label }) => label === 'floor').areaM2).toBeCloseTo(14, 0);
    expect(room.plan.rooms.map(({ outline }) => areaOf(outline))).toEqual([expect.closeTo(14, 0)]);
  },
);

it('solid walls with no floor get one at their feet, and lose their outer faces', async () => {
  const lines = slabs(0.16, false).split('\n');
  const floor = lines.findIndex((line) => line.startsWith('f')) + 12;
  const raised = lines
    .toSpliced(floor, 6)
    .join('\n')
    .replace(/^(v \S+) -0.16/gm, '$1 0');
  const room = await read('a.obj', raised);
  expect([planesOf(room), room.surfaces.length]).toEqual([BOX.slice(1), 5]);
  expect(room.notes).toEqual([expect.stringMatching(/no floor/)]);
});

it('a hole in a floor is filled, in the surface and in the mesh', async () => {
  const { surfaces } = boxRoom([4, 2.5, 3]);
  const holed = { ...surfaces[0], outline: [...surfaces[0].outline, rectangle({ min: [-1, -1], max: [1, 0.5] })] };
  const faces = surfaces.with(0, holed).map((face, index) => ({ face, index, color: [99, 99, 99] }));
  const room = await read('a.obj', writeObj({ surfaces, mesh: meshOfFaces(faces) }));
  expect(room.surfaces.find(({ label }) => label === 'floor').areaM2).toBeCloseTo(12, 0);
  expect(room.notes).toEqual([expect.stringMatching(/(2.9|3.0|3.1) m² of it was filled/)]);
  const hit = treeOf(room.mesh).raycastFirst(new Ray(new Vector3(0, 1, 0.1), new Vector3(0, -1, 0)), FrontSide);
  expect(hit.distance).toBeCloseTo(1);
});

it('a surveyor’s mesh is moved to the origin, to the millimetre', async () => {
  const room = await read('a.obj', obj(CORNERS.map(([x, y, z]) => [x + 500100.001, y + 312, z - 5400200.123])));
  expect(planesOf(room)).toEqual(expect.arrayContaining(['floor 0,100,0,0', 'wall 100,0,0,-175', 'wall 0,0,100,-200']));
  expect(room.notes[0]).toMatch(/moved to the origin/);
});

describe('one box, however it is saved', () => {
  it.each([
    ['with a BOM, CRLF and capitals', 'My Room.OBJ', `\ufeff${obj().replaceAll('\n', '\r\n')}`],
    ['as UTF-16', 'a.obj', Buffer.from(`\ufeff${obj()}`, 'utf16le')],
    ['with negative indices and normals', 'a.obj', obj(CORNERS, QUADS, (i) => `${i - 8}//1`)],
    ['with decimal commas', 'a.obj', obj().replaceAll('.', ',')],
    [
      'facing outwards',
      'a.obj',
      obj(
        CORNERS,
        QUADS.map((quad) => quad.toReversed()),
      ),
    ],
    [
      'with mixed winding',
      'a.obj',
      obj(
        CORNERS,
        QUADS.map((quad, i) => (i % 3 ? quad : quad.toReversed())),
      ),
    ],
    ['in centimetres', 'a.obj', centimetres, { units: 'cm' }],
    ['with Z up', 'a.obj', zUp, { up: 'z' }],
    ['as PLY text', 'a.PLY', `\ufeff${ply.replaceAll('\n', '\r\n')}`],
    ['as big-endian PLY', 'a.ply', bigEndian],
    ['in feet', 'a.obj', obj(CORNERS.map((corner) => scale(corner, 1 / 0.3048))), { units: 'ft' }],
    ['as a plan', 'a.geojson', polygon(PLAN)],
    [
      'as a feature wound the other way',
      'a.json',
      { type: 'Feature', properties: null, geometry: polygon(PLAN.toReversed()) },
    ],
    [
      'as a collection',
      'a.GeoJSON',
      { type: 'FeatureCollection', features: [{ type: 'Feature', geometry: polygon(PLAN.slice(1)) }] },
    ],
  ])('reads the same %s', async (_, name, contents, options) => {
    expect(planesOf(await read(name, contents, options))).toEqual(BOX);
  });
});

describe('a bad file is refused with its cause', () => {
  it.each([
    ['a.obj', centimetres, /--units cm/],
    ['a.obj', obj(CORNERS.map((corner) => scale(corner, 1000))), /^(?!.*--units (cm|in)).*--units mm/],
    [
      'a.obj',
      obj(CORNERS.map((corner) => scale(corner, 1 / 0.0254))),
      /^(?!.*--units cm).*--units in, which makes it 3.5 by 2.5 by 4 m/,
    ],
    ['a.obj', obj(CORNERS.map((corner) => scale(corner, 1 / 0.3048))), /--units ft.*--units m\./],
    ['a.json', polygon(PLAN.map(([x, y]) => [x / 0.0254, y / 0.0254])), /^[^,]*,[^,]*, add --units in/],
    ['a.usdz', 'PK', /Export the scan again as JSON.*RoomPlan.*Quest.*PCD/s],
    ['a.json', { type: 'Polygon', coordinates: [[['a', 1]]] }, /GeoJSON, but coordinates\[0\]\[0\]\[0\] cannot be "a"/],
    ['a.json', { walls: [{ dimensions: [1, 1, 0] }] }, /RoomPlan scan, but walls\[0\].transform is missing/],
    ['a.json', '{\n"a": 1,\n}x', /JSON breaks at line 3/],
    [
      'a.json',
      '{\n"type": "Polygon",\n"coordinates": [[[0, NaN], [1, 0], [1, 1]]]\n}',
      /at line 3. JSON allows no NaN/,
    ],
    ['a.json', '// My room\n{ "type": "Polygon", "coordinates": [] }', /JSON breaks at line 1/],
    ['a.json', 'null', /is JSON, but none of the kinds/],
    ['a.obj', zUp, /--up z/],
    ['a.obj', obj().slice(0, -5), /cut off at line 14/],
    ['a.obj', obj().replace('3.5', 'NaN'), /line 2/],
    ['a.obj', obj(CORNERS.slice(0, 5)), /not among its 5/],
    ['a.obj', '', /is empty/],
    ['a.ply', ply.slice(0, -8), /cut off/],
    ['a.ply', bigEndian.subarray(0, -3), /cut off/],
    ['a.ply', ply.replace('face 6', 'face 4000000000'), /limit of 2000000/],
    ['a.json', '{"spatialEntities": [{"uu', /cut off/],
    [
      'a.json',
      polygon([
        [0, 0],
        [4, 3],
        [4, 0],
        [0, 3],
      ]),
      /crosses itself/,
    ],
    [
      'a.json',
      polygon(PLAN, [
        [8, 8],
        [9, 8],
        [9, 9],
      ]),
      /hole that is not inside/,
    ],
    ['a.json', polygon(PLAN.map(([x, y]) => [100 * x, 100 * y])), /--units cm/],
    ['a.gltf', { asset: { version: '2.0' }, buffers: [{ uri: '../b.bin', byteLength: 4 }] }, /outside its own folder/],
    ['a.txt', 'hello', /none of the kinds/],
  ])('%# %s', async (name, contents, cause) => {
    const error = await read(name, contents).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(cause);
  });

  it('past the size limit', async () => {
    const path = saved('huge.obj', obj());
    truncateSync(path, 2 ** 28);
    await expect(readRoomFile(path)).rejects.toThrow(/limit is 128 MB/);
  });

  it('or read, whichever byte is damaged', () => {
    const readers = [
      [Buffer.from(obj()), (bytes) => parseObj(String(bytes), 'a')],
      ...[Buffer.from(ply), bigEndian].map((bytes) => [bytes, (each) => parsePly(each, 'a')]),
    ];
    fc.assert(
      fc.property(fc.constantFrom(...readers), fc.nat(), fc.nat(255), ([whole, parse], at, value) => {
        const bytes = Buffer.from(whole);
        bytes[at % bytes.length] = value;
        let mesh = null;
        try {
          mesh = parse(bytes);
        } catch (error) {
          return error instanceof InputError;
        }
        if (mesh.points) return mesh.points.every(Number.isFinite);
        return (
          mesh.positions.every(Number.isFinite) && mesh.indices.every((vertex) => 3 * vertex < mesh.positions.length)
        );
      }),
      { seed: 4, numRuns: 1000 },
    );
  });
});

it('a model with every face written for both sides has only those that are in the room', async () => {
  const room = await read('a.obj', obj(CORNERS, [...QUADS, ...QUADS.map((quad) => quad.toReversed())]));
  expect([planesOf(room), room.surfaces.length]).toEqual([BOX, 6]);
});

it('a scrap far under the floor does not make a room seem to lie on its side', async () => {
  const shallow = CORNERS.map(([x, y, z]) => [x, y, 0.8 * z]);
  const scrap = 'v 1 -1.5 1\nv 1 -1.5 1.1\nv 1.1 -1.5 1\nf -3 -2 -1\n';
  expect(planesOf(await read('a.obj', obj(shallow) + scrap))).toContain('floor 0,100,0,0');
});

it('a model with no ceiling keeps the walls that have others behind them', async () => {
  const outline = [
    [
      [0, 0],
      [7, 0],
      [7, 5],
      [5, 5],
      [5, 2],
      [2, 2],
      [2, 4],
      [0, 4],
    ],
  ];
  const { mesh, ...rest } = generateRoom({ rooms: [{ id: 'a', outline, floorY: 0, ceilingY: 2.5 }], openings: [] });
  const isKept = (triangle) => rest.surfaces[mesh.surfaceOfTriangle[triangle]].label !== 'ceiling';
  const open = { ...mesh, indices: mesh.indices.filter((_, corner) => isKept(Math.floor(corner / 3))) };
  expect((await roomFromMesh(open)).surfaces.filter(({ label }) => label === 'wall')).toHaveLength(8);
});

it('nothing is placed inside a pillar that stands on an unbroken floor', async () => {
  const pillar = CORNERS.map(([x, y, z]) => [1 + (x * 1.4) / 3.5, y, 1 + (z * 1.4) / 4]);
  const sides = QUADS.slice(2).map((quad) => quad.toReversed().map((corner) => corner + 8));
  const space = new FreeSpace(await read('a.obj', obj([...CORNERS, ...pillar], [...QUADS, ...sides])), null);
  const { placed } = Layout.generate(space, [{ name: 'cube', on: 'floor', size: [0.3, 0.3, 0.3], count: 70 }], 1);
  const valid = placed.filter((item) => item.valid);
  expect(valid.length).toBeGreaterThan(20);
  expect(valid.filter(({ position: [x, , z] }) => Math.max(Math.abs(x - 1.7), Math.abs(z - 1.7)) < 0.7)).toEqual([]);
});

it.each([0, 0.5, 1, 2])('a hole that touches a wall is a notch in it, in a plan turned by %f', async (angle) => {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const rings = [
    PLAN.toSpliced(1, 1),
    [
      [1, 0],
      [2, 0],
      [2, -1],
      [1, -1],
    ],
  ];
  const turned = rings.map((ring) => ring.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]));
  const { plan } = await read('a.json', polygon(...turned));
  expect(plan.rooms.map(({ outline }) => outline.map((ring) => ring.length))).toEqual([[8]]);
});

it('a mesh whose faces have no area is refused', async () => {
  await expect(read('a.obj', 'v 0 0 0\nv 3 0 0\nv 0 2 3\nf 1 1 2\n')).rejects.toThrow(/no flat surface/);
});

it('a plan has walls round its holes, and doors from its lines', async () => {
  const features = [
    {
      type: 'Feature',
      properties: { height: 3 },
      geometry: polygon(PLAN, [
        [1, -1],
        [2, -1],
        [2, -2],
        [1, -2],
      ]),
    },
    {
      type: 'Feature',
      properties: { kind: 'door' },
      geometry: {
        type: 'LineString',
        coordinates: [
          [0, -1],
          [0, -2],
        ],
      },
    },
  ];
  const room = await read('a.json', { type: 'FeatureCollection', features });
  expect(planesOf(room)).toEqual(
    expect.arrayContaining(['wall 100,0,0,200', 'wall -100,0,0,-100', 'ceiling 0,-100,0,-300']),
  );
  expect(room.surfaces[0].areaM2).toBeCloseTo(13);
  expect(room.plan.openings).toMatchObject([{ kind: 'door', width: 1, centre: [0, 1, 1.5] }]);
});

describe('an exported room', () => {
  const room = sampleRoom('tiny-bedroom');
  const rig = virtualRig(room);
  rig.projectors[0].lens = { ...rig.projectors[0].lens, fy: 640, cx: 600, cy: 790 };

  it.each([
    ['a.obj', () => writeObj(room)],
    ['a.ply', () => writePly(room)],
    ['a.gltf', () => writeGltf(room, rig, false)],
    ['a.glb', () => writeGltf(room, rig, true)],
  ])('comes back from %s, unless it is cut off', async (name, write) => {
    const bytes = Buffer.from(await write());
    expect(planesOf(await read(name, bytes))).toEqual(planesOf(room));
    await expect(read(name, bytes.subarray(0, -7))).rejects.toThrow(/cut off/);
  });

  it('keeps the name of each surface in three’s OBJ loader', () => {
    const { children } = new OBJLoader().parse(writeObj(room));
    expect(children.map(({ name }) => name)).toEqual([...room.surfaces.map(({ id }) => id), 'clutter']);
  });

  it.each([
    ['Draco', KHRDracoMeshCompression, 'a.glb'],
    ['meshopt', EXTMeshoptCompression, 'a.glb'],
    ['meshopt', EXTMeshoptCompression, 'a.gltf'],
  ])('comes back after compression with %s (%#)', async (_, extension, name) => {
    const path = join(folder(), name);
    await writeCompressed(path, await writeGltf(room, null, true), extension);
    expect(readFileSync(path, 'latin1')).toContain(extension.EXTENSION_NAME);
    expect(planesOf(await readRoomFile(path))).toEqual(planesOf(room));
  });

  it.each([true, false])('passes the Khronos validator (binary: %s)', async (isBinary) => {
    const { issues } = await validateBytes(new Uint8Array(Buffer.from(await writeGltf(room, rig, isBinary))));
    expect(issues.messages.filter(({ severity }) => severity <= 1)).toEqual([]);
  });

  it('has cameras that project as the projectors do, to 0.01 px', async () => {
    const { nodes, cameras } = JSON.parse(await writeGltf(room, rig, false));
    const { name, lens, worldFromProjector } = rig.projectors[0];
    const node = nodes.find((each) => each.name === name);
    const { perspective, extras } = cameras[node.camera];
    const camera = new PerspectiveCamera((perspective.yfov * 180) / Math.PI);
    camera.setViewOffset(...Object.values(extras.viewOffset));
    camera.aspect = perspective.aspectRatio;
    camera.updateProjectionMatrix();
    camera.applyMatrix4(
      new Matrix4().compose(new Vector3(...node.translation), new Quaternion(...node.rotation), new Vector3(1, 1, 1)),
    );
    camera.updateMatrixWorld();
    for (const [u, v] of [
      [10, 20],
      [1200, 700],
    ]) {
      const { x, y } = new Vector3(...transform(worldFromProjector, scale(unproject(lens, u, v), 2))).project(camera);
      expect(Math.hypot(((1 + x) * lens.width) / 2 - 0.5 - u, ((1 - y) * lens.height) / 2 - 0.5 - v)).toBeLessThan(
        0.01,
      );
    }
  });
});

it.skipIf(!hasRecordedData)(
  'a Quest scene has its labels and its concave floor, with or without its mesh',
  async () => {
    const scene = JSON.parse(readFileSync(recorded('room-scans/office_large.json'), 'utf8'));
    for (const spatialEntities of [
      scene.spatialEntities,
      scene.spatialEntities.filter((entity) => !entity.triangleMesh_META),
    ]) {
      const room = await read('scan.json', { ...scene, spatialEntities });
      expect(roomSchema.safeParse(room).error).toBeUndefined();
      expect(room.surfaces.filter(({ label }) => label === 'wall')).toHaveLength(8);
      expect(room.plan.rooms[0].outline[0]).toHaveLength(8);
      expect(areaOf(room.plan.rooms[0].outline)).toBeLessThan(14);
      expect(room.plan.openings.map(({ kind }) => kind)).toContain('window');
    }
  },
);
