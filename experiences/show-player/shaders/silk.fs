/*{
  "DESCRIPTION": "Slow folds of colour.",
  "ISFVSN": "2",
  "INPUTS": [
    { "NAME": "first", "LABEL": "First colour", "TYPE": "color", "DEFAULT": [1.0, 0.42, 0.3, 1.0] },
    { "NAME": "second", "LABEL": "Second colour", "TYPE": "color", "DEFAULT": [0.45, 0.3, 1.0, 1.0] },
    { "NAME": "sheen", "LABEL": "Sheen", "TYPE": "color", "DEFAULT": [1.0, 0.92, 0.7, 1.0] },
    { "NAME": "folds", "LABEL": "Folds", "TYPE": "float", "MIN": 0.5, "MAX": 8.0, "DEFAULT": 3.0 },
    { "NAME": "speed", "LABEL": "Speed", "TYPE": "float", "MIN": 0.0, "MAX": 4.0, "DEFAULT": 1.0 }
  ]
}*/

void main() {
  vec2 at = folds * gl_FragCoord.xy / RENDERSIZE.y;
  float time = 0.25 * speed * TIME;
  for (float size = 1.0; size <= 4.0; size++) at += 0.6 / size * sin(size * 1.3 * at.yx + time * size + vec2(0.0, 1.7));
  vec3 color = mix(first.rgb, second.rgb, 0.5 + 0.5 * sin(0.8 * at.x + 0.5 * at.y));
  float fold = 0.5 + 0.5 * sin(2.0 * (at.x - at.y));
  gl_FragColor = vec4(mix(color * (0.75 + 0.25 * fold), sheen.rgb, 0.7 * pow(fold, 8.0)), 1.0);
}
