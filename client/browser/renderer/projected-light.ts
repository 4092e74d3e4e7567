import {
  type Camera,
  DepthTexture,
  DoubleSide,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  MeshBasicMaterial,
  type Scene,
  ShaderMaterial,
  type Texture,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { enclosingPinhole, type Lens } from '../../../shared/geometry/lens.js';
import { rigidToMatrix } from '../../../shared/geometry/rigid-matrix.js';
import type { Rigid } from '../../../shared/math/rigid.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { lensCamera } from './lens-camera.js';
import { unitIntrinsics } from './output-pass.js';

/** A projector as a source of light. */
export interface Lamp {
  lens: Lens;
  /** A third radial term, for lenses that have one. */
  k3?: number;
  worldFromProjector: Rigid;
  /** The light on a wall 3 m away. */
  brightness: Vec3;
  /** Without one, its response is sRGB. */
  gamma?: number;
  /** As bright at every distance and angle, as a room is once its light has been measured. */
  isEven?: boolean;
}

/** Objects on this layer are seen but cast no shadow; the others are on layer 0. */
export const UNSHADOWED_LAYER = 1;

/** With the lights on, a room has about a fifth of the light that a projector puts on a wall 3 m away. */
const LIGHTS_ON = new Vector3(0.2, 0.19, 0.175);

/** Both keep a surface from shadowing itself. A larger lift would move shadows' edges, and show spill where there is none. */
const SHADOW_LIFT_TEXELS = 0.3;
const SLOPE_BIAS = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 16 };

const VERTEX = /* glsl */ `
  attribute vec3 albedo, ambient;
  centroid varying vec3 point, facing, reflectance, roomLight;
  void main() {
    point = position;
    facing = normal;
    reflectance = albedo;
    roomLight = ambient;
    gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
  }
`;

const fragment = (lamps: number): string => /* glsl */ `
  centroid varying vec3 point, facing, reflectance, roomLight;
  uniform float roomLightLevel;
  uniform vec3 ceilingLight;
  struct Lamp { mat4 fromWorld, shadowClip; vec4 intrinsics; vec3 radial, origin, brightness; float gamma, evenness, lift; };
  uniform Lamp lamps[${lamps}];
  uniform sampler2D pictures[${lamps}];
  uniform highp sampler2DShadow shadows[${lamps}];

  vec3 lightFrom(Lamp lamp, sampler2D picture, highp sampler2DShadow shadow, vec3 normal) {
    vec3 local = (lamp.fromWorld * vec4(point, 1.0)).xyz;
    vec2 ray = local.xy / local.z;
    float r2 = dot(ray, ray);
    vec2 place = ray * (1.0 + r2 * (lamp.radial.x + r2 * (lamp.radial.y + r2 * lamp.radial.z))) * lamp.intrinsics.xy + lamp.intrinsics.zw;
    vec4 clip = lamp.shadowClip * vec4(point + lamp.lift * local.z * normal, 1.0);
    float incidence = dot(lamp.origin - point, normal);
    if (incidence <= 0.0 || max(abs(clip.x), abs(clip.y)) > 1.02 * clip.w || max(abs(place.x - 0.5), abs(place.y - 0.5)) > 0.5) return vec3(0.0);
    float strength = mix(9.0 * incidence / (local.z * local.z * local.z), 1.0, lamp.evenness);
    vec4 thrown = textureLod(picture, vec2(place.x, 1.0 - place.y), 0.0);
    if (lamp.gamma > 0.0) thrown.rgb = pow(sRGBTransferOETF(thrown).rgb, vec3(lamp.gamma));
    return textureLod(shadow, 0.5 + 0.5 * clip.xyz / clip.w, 0.0) * strength * lamp.brightness * thrown.rgb;
  }

  void main() {
    vec3 normal = normalize(facing);
    vec3 light = roomLightLevel * roomLight + ceilingLight * (1.0 + 0.25 * normal.y + 0.12 * normal.x);
    ${Array.from({ length: lamps }, (_, i) => `light += lightFrom(lamps[${i}], pictures[${i}], shadows[${i}], normal);`).join('\n')}
    // A soft shoulder, as an eye has, keeps near surfaces from clipping.
    gl_FragColor = vec4(1.0 - exp(-1.7 * reflectance * light), 1.0);
    #include <colorspace_fragment>
  }
`;

/** Shows a room as a bystander sees it: lit by each projector's picture, through that projector's lens, with shadows. */
export class ProjectedLight {
  /** For meshes in world coordinates with normals and the attributes `albedo` and `ambient`. */
  readonly material: ShaderMaterial;
  /** What each lamp throws. */
  readonly pictures: (Texture | null)[];
  private readonly shadowViews: { camera: Camera; target: WebGLRenderTarget }[];
  private readonly depthOnly = new MeshBasicMaterial({ colorWrite: false, side: DoubleSide, ...SLOPE_BIAS });

  constructor(lamps: Lamp[], shadowWidth: number) {
    this.pictures = lamps.map(() => null);
    this.shadowViews = lamps.map(({ lens, worldFromProjector }) => {
      const height = Math.round((shadowWidth * lens.height) / lens.width);
      const depthTexture = Object.assign(new DepthTexture(shadowWidth, height), {
        compareFunction: LessEqualCompare,
        minFilter: LinearFilter,
        magFilter: LinearFilter,
      });
      return {
        camera: lensCamera(enclosingPinhole(lens), worldFromProjector),
        target: new WebGLRenderTarget(shadowWidth, height, { depthTexture }),
      };
    });
    const described = lamps.map(({ lens, k3 = 0, worldFromProjector, brightness, gamma = 0, isEven }, i) => ({
      gamma,
      // As a tangent.
      lift: (SHADOW_LIFT_TEXELS * lens.width) / lens.fx / shadowWidth,
      evenness: Number(isEven ?? false),
      fromWorld: rigidToMatrix(worldFromProjector).invert(),
      shadowClip: new Matrix4().multiplyMatrices(
        this.shadowViews[i].camera.projectionMatrix,
        this.shadowViews[i].camera.matrixWorldInverse,
      ),
      intrinsics: unitIntrinsics(lens),
      radial: new Vector3(lens.k1, lens.k2, k3),
      origin: new Vector3(...worldFromProjector.translation),
      brightness: new Vector3(...brightness),
    }));
    const uniforms = {
      lamps: { value: described },
      pictures: { value: this.pictures },
      shadows: { value: this.shadowViews.map(({ target }) => target.depthTexture) },
      roomLightLevel: { value: 1 },
      ceilingLight: { value: new Vector3() },
    };
    this.material = new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: fragment(lamps.length) });
  }

  set hasLightsOn(isOn: boolean) {
    this.material.uniforms.ceilingLight.value.copy(LIGHTS_ON).multiplyScalar(Number(isOn));
  }

  castShadows(renderer: WebGLRenderer, scene: Scene): void {
    scene.overrideMaterial = this.depthOnly;
    for (const { camera, target } of this.shadowViews) {
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
    }
    scene.overrideMaterial = null;
    renderer.setRenderTarget(null);
  }

  dispose(): void {
    for (const resource of [this.material, this.depthOnly, ...this.shadowViews.map(({ target }) => target)])
      resource.dispose();
  }
}
