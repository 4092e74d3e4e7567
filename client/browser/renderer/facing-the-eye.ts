// three turns and sizes sprites and points for one screen. Here every projector has views of its own, and all must agree.
import { ShaderLib } from 'three';

/** Of the view being drawn, in its first element. A typed array, because three copies every other uniform. */
export const PIXELS_PER_TANGENT = new Float32Array([1, 0]);

ShaderLib.sprite.vertexShader = ShaderLib.sprite.vertexShader.replace(
  'mvPosition.xy += rotatedPosition;',
  /* glsl */ `
    vec3 toEye = normalize(-mvPosition.xyz);
    vec3 rightwards = normalize(cross(mat3(viewMatrix) * vec3(1e-4, 1.0, 0.0), toEye));
    mvPosition.xyz += rotatedPosition.x * rightwards + rotatedPosition.y * cross(toEye, rightwards);`,
);

ShaderLib.points.uniforms.pixelsPerTangent = { value: PIXELS_PER_TANGENT };
ShaderLib.points.vertexShader = `uniform vec2 pixelsPerTangent;\n${ShaderLib.points.vertexShader.replace(
  '( scale / - mvPosition.z )',
  '( pixelsPerTangent.x / - mvPosition.z )',
)}`;
