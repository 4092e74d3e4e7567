import { type Stage, toWebGl } from './glsl/to-webgl.js';
import type { IsfHeader, ShaderInput } from './isf-header.js';

export const PLAIN_VERTEX_SHADER = 'void main() { isf_vertShaderInit(); }';

const GLSL_TYPES: Record<ShaderInput['type'], string> = {
  event: 'bool',
  bool: 'bool',
  long: 'int',
  float: 'float',
  point2D: 'vec2',
  color: 'vec4',
  image: 'sampler2D',
  audio: 'sampler2D',
  audioFFT: 'sampler2D',
};

const BY_STAGE: Record<Stage, string> = {
  vertex: `in vec3 isf_position;
    vec4 ftransform() { return vec4(isf_position.xy, 0.0, 1.0); }
    void isf_vertShaderInit() { gl_Position = ftransform(); }`,
  fragment: 'out vec4 gl_FragColor;',
};
const FIRST_IN_MAIN: Record<Stage, string> = {
  vertex: 'isf_FragNormCoord = 0.5 * isf_position.xy + 0.5; isf_fragCoord = floor(isf_FragNormCoord * RENDERSIZE);',
  fragment: 'isf_FragColor = vec4(0.0);',
};

const COMMON = /* glsl */ `
  varying vec2 isf_FragNormCoord, isf_fragCoord;
  uniform float TIME, TIMEDELTA;
  uniform int FRAMEINDEX, PASSINDEX;
  uniform vec2 RENDERSIZE;
  uniform vec4 DATE;
  vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
  // Other hosts have no mipmaps, which would draw a seam wherever a shader wraps its coordinates.
  vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return textureLod(image, at, 0.0); }
  vec4 IMG_PIXEL(sampler2D image, vec2 at) { return IMG_NORM_PIXEL(image, at / IMG_SIZE(image)); }
  vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }
  vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }
  vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at, float bias) { return IMG_NORM_PIXEL(image, at); }
  vec4 IMG_PIXEL(sampler2D image, vec2 at, float bias) { return IMG_PIXEL(image, at); }
  vec4 texture2D(sampler2D image, vec2 at) { return IMG_NORM_PIXEL(image, at); }
  vec4 texture2D(sampler2D image, vec2 at, float bias) { return IMG_NORM_PIXEL(image, at); }
  vec4 texture2DLod(sampler2D image, vec2 at, float level) { return textureLod(image, at, level); }
  vec4 texture2DRect(sampler2D image, vec2 at) { return IMG_PIXEL(image, at); }
`;

/** The names of all the images that a shader can read. */
export function imageNamesOf({ inputs, passes, imported }: IsfHeader): string[] {
  const given = inputs.filter(({ type }) => GLSL_TYPES[type] === 'sampler2D');
  return [
    ...new Set([...[...given, ...imported].map(({ name }) => name), ...passes.flatMap(({ target }) => target ?? [])]),
  ];
}

/** One stage of an ISF shader as WebGL 2 takes it, with all that the host declares. */
export function isfProgram(source: string, stage: Stage, header: IsfHeader): string {
  const values = header.inputs.filter(({ type }) => GLSL_TYPES[type] !== 'sampler2D');
  const declarations = [
    ...values.map(({ name, type }) => `uniform ${GLSL_TYPES[type]} ${name};`),
    // Version 1 had no IMG_SIZE, and its shaders read these.
    ...imageNamesOf(header).map(
      (name) => `uniform sampler2D ${name}; uniform vec4 _${name}_imgRect; uniform vec2 _${name}_imgSize;
        const bool _${name}_flip = false;`,
    ),
  ];
  return toWebGl(source, stage, [COMMON, BY_STAGE[stage], ...declarations].join('\n'), FIRST_IN_MAIN[stage]);
}
