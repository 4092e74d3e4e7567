/*{
  "DESCRIPTION": "Water that ripples wherever people move and touch.",
  "ISFVSN": "2",
  "INPUTS": [
    { "NAME": "silhouettes", "TYPE": "image" },
    { "NAME": "touches", "TYPE": "image" },
    { "NAME": "deep", "LABEL": "Deep water", "TYPE": "color", "DEFAULT": [0.0, 0.42, 0.72, 1.0] },
    { "NAME": "shallow", "LABEL": "Shallow water", "TYPE": "color", "DEFAULT": [0.3, 0.86, 0.95, 1.0] },
    { "NAME": "calm", "LABEL": "Calm", "TYPE": "float", "MIN": 0.0, "MAX": 1.0, "DEFAULT": 0.3 }
  ],
  "PASSES": [
    { "TARGET": "waves", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 4", "HEIGHT": "$HEIGHT / 4" },
    {}
  ]
}*/

vec4 waveAt(float right, float up) {
  return IMG_NORM_PIXEL(waves, isf_FragNormCoord + vec2(right, up) / IMG_SIZE(waves));
}

// The wave equation. Red is the height, green its rate, and blue how much was pressing here a step ago.
vec4 stepWaves() {
  vec4 here = waveAt(0.0, 0.0);
  float around = 0.25 * (waveAt(-1.0, 0.0).r + waveAt(1.0, 0.0).r + waveAt(0.0, -1.0).r + waveAt(0.0, 1.0).r);
  float pressing = max(IMG_THIS_PIXEL(silhouettes).r, IMG_THIS_PIXEL(touches).r);
  float rate = (here.g + 1.2 * (around - here.r)) * mix(0.996, 0.975, calm);
  // Someone who stands still keeps the water stirring a little.
  float push = 0.5 * (pressing - here.b) + 0.02 * pressing * sin(11.0 * TIME);
  return vec4(0.995 * mix(here.r, around, 0.05) + rate - push, rate, pressing, 1.0);
}

// Bright threads, as the sun draws on the bottom of a pool.
float caustics(vec2 at) {
  float light = 0.0;
  for (float layer = 1.0; layer <= 3.0; layer++) {
    at = mat2(0.8, 0.6, -0.6, 0.8) * at + 0.45 * sin(1.3 * at.yx + 0.5 * TIME + layer);
    light += pow(1.0 - 0.5 * abs(sin(at.x) + sin(at.y)), 7.0);
  }
  return light / 3.0;
}

void main() {
  if (PASSINDEX == 0) {
    gl_FragColor = stepWaves();
    return;
  }
  vec2 slope = vec2(waveAt(1.0, 0.0).r - waveAt(-1.0, 0.0).r, waveAt(0.0, 1.0).r - waveAt(0.0, -1.0).r);
  float threads = caustics(gl_FragCoord.xy / 45.0 + 5.0 * slope);
  vec3 color = mix(deep.rgb, shallow.rgb, 0.2 + threads) + 0.35 * threads * threads;
  gl_FragColor = vec4(color + clamp(4.0 * dot(slope, vec2(0.6, 0.8)), -0.35, 0.9), 1.0);
}
