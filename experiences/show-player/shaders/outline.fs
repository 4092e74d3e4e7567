/*{
  "DESCRIPTION": "Light that runs along the room's real edges.",
  "ISFVSN": "2",
  "INPUTS": [
    { "NAME": "edges", "TYPE": "image" },
    { "NAME": "first", "LABEL": "First colour", "TYPE": "color", "DEFAULT": [0.1, 0.9, 1.0, 1.0] },
    { "NAME": "second", "LABEL": "Second colour", "TYPE": "color", "DEFAULT": [1.0, 0.3, 0.8, 1.0] },
    { "NAME": "width", "LABEL": "Width in cm", "TYPE": "float", "MIN": 0.5, "MAX": 10.0, "DEFAULT": 2.0 },
    { "NAME": "glow", "LABEL": "Glow", "TYPE": "float", "MIN": 0.0, "MAX": 1.0, "DEFAULT": 0.6 },
    { "NAME": "speed", "LABEL": "Speed", "TYPE": "float", "MIN": 0.0, "MAX": 4.0, "DEFAULT": 1.0 }
  ]
}*/

void main() {
  // The image is 1 on an edge, and falls evenly to 0 at 25 cm from it.
  float nearness = IMG_THIS_PIXEL(edges).r;
  float line = 1.0 - smoothstep(0.4 * width, 0.6 * width + 0.3, 25.0 * (1.0 - nearness));
  float along = dot(gl_FragCoord.xy, vec2(0.8, 0.6)) / RENDERSIZE.y;
  float pulse = pow(0.5 + 0.5 * sin(9.0 * along - 2.0 * speed * TIME), 4.0);
  vec3 color = mix(first.rgb, second.rgb, 0.5 + 0.5 * sin(3.0 * along + 0.6 * speed * TIME));
  float halo = glow * pow(nearness, 6.0 - 3.0 * pulse);
  gl_FragColor = vec4(mix(color, vec3(1.0), line * (0.35 + 0.65 * pulse)), max(line, halo));
}
