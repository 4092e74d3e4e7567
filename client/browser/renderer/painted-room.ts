import {
  type BufferGeometry,
  type ColorRepresentation,
  DoubleSide,
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  RepeatWrapping,
  type Texture,
} from 'three';
import { SURFACE_LABELS } from '../../../shared/room/room.js';
import { texture } from '../view/media.js';
import { SURFACE_LAYER } from '../view/on-surface.js';
import type { ViewHost } from '../view/view-host.js';
import type { ViewSurface } from '../view/view-room.js';
import type { Frame, Paint, SurfaceChooser, SurfaceGroup, SurfaceLook, ViewDefinition } from '../view-definition.js';

/** Before decals, also when a surface's material is transparent. */
const UNDER_DECALS = -1000;
const GROUP = new RegExp(`^(all|${SURFACE_LABELS.join('|')}|id:.+|tag:.+)$`);

/** Paint that can change in every frame. The tile size is its own, so that surfaces can share a texture. */
class PaintMaterial extends MeshBasicMaterial {
  readonly tile = { value: 1 };
  colorGiven: ColorRepresentation | null = null;

  constructor() {
    super({ side: DoubleSide });
    this.onBeforeCompile = (shader) => {
      shader.uniforms.tile = this.tile;
      shader.vertexShader = `uniform float tile;\n${shader.vertexShader.replace('#include <uv_vertex>', '$&\n#ifdef USE_MAP\nvMapUv /= tile;\n#endif')}`;
    };
  }
}

interface Piece {
  surface: ViewSurface;
  mesh: Mesh<BufferGeometry, Material>;
  paint: PaintMaterial;
  /** From the narrowest group to the widest. */
  choices: (SurfaceLook | SurfaceChooser)[];
}

/** The real room as the projectors draw it: each surface in the look that the view chooses for it. */
export class PaintedRoom extends Group {
  private readonly pieces: Piece[];
  private readonly files = new Map<string, Texture>();

  constructor(
    surfaces: readonly ViewSurface[],
    geometries: BufferGeometry[],
    looks: ViewDefinition['surfaces'],
    private readonly host: ViewHost,
  ) {
    super();
    const byGroup = (typeof looks === 'function' ? { all: looks } : looks) ?? {};
    for (const group of Object.keys(byGroup).filter((key) => !GROUP.test(key))) {
      const known = `${SURFACE_LABELS.join(', ')}, all, id:ID or tag:NAME`;
      host.report('surfaces', new Error(`"${group}" is not a group of surfaces. Use ${known}.`));
    }
    this.pieces = surfaces.map((surface, i) => {
      const { id, tags, label } = surface;
      const groups: SurfaceGroup[] = [`id:${id}`, ...tags.map((tag) => `tag:${tag}` as const), label, 'all'];
      const paint = new PaintMaterial();
      const mesh = Object.assign(new Mesh<BufferGeometry, Material>(geometries[i], paint), {
        renderOrder: UNDER_DECALS,
      });
      mesh.layers.set(SURFACE_LAYER);
      this.add(mesh);
      return {
        surface,
        mesh,
        paint,
        choices: groups.map((group) => byGroup[group]).filter((each) => each !== undefined),
      };
    });
  }

  show(frame: Frame): void {
    for (const piece of this.pieces) {
      try {
        this.dress(piece, choose(piece, frame));
      } catch (error) {
        this.host.report('surfaces', error);
      }
    }
  }

  private dress({ mesh, paint }: Piece, look: SurfaceLook): void {
    mesh.material = (look as Material | null)?.isMaterial ? (look as Material) : paint;
    if (mesh.material !== paint) return;
    const described = look !== null && typeof look === 'object' && !('isColor' in look) ? (look as Paint) : null;
    const map = this.textureOf(described && 'isTexture' in described ? (described as Texture) : described?.texture);
    const color = (described ? described.color : (look as ColorRepresentation | null)) ?? (map ? 'white' : 'black');
    // Parsing a colour's name allocates.
    if (color !== paint.colorGiven || typeof color === 'object') paint.color.set(color);
    paint.colorGiven = color;
    paint.tile.value = described?.tile ?? 1;
    if (!map !== !paint.map) paint.needsUpdate = true;
    paint.map = map;
  }

  private textureOf(given: string | Texture | undefined): Texture | null {
    if (!given) return null;
    if (typeof given === 'string' && !this.files.has(given)) this.files.set(given, texture(given, { tile: 1 }));
    const map = typeof given === 'string' ? (this.files.get(given) as Texture) : given;
    if (map.wrapS !== RepeatWrapping) {
      map.wrapS = map.wrapT = RepeatWrapping;
      if (map.image) map.needsUpdate = true;
    }
    return map;
  }
}

function choose({ surface, choices }: Piece, frame: Frame): SurfaceLook {
  for (const choice of choices) {
    const look = typeof choice === 'function' ? choice(surface, frame) : choice;
    if (look !== undefined) return look;
  }
  return null;
}
