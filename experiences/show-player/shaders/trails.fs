/*{
  "DESCRIPTION": "People and hands leave trails of colour, which slowly fade.",
  "ISFVSN": "2",
  "INPUTS": [
    { "NAME": "silhouettes", "TYPE": "image" },
    { "NAME": "touches", "TYPE": "image" },
    { "NAME": "seconds", "LABEL": "Seconds to fade", "TYPE": "float", "MIN": 0.5, "MAX": 30.0, "DEFAULT": 6.0 },
    { "NAME": "wipe", "LABEL": "Wipe", "TYPE": "event" }
  ],
  "PASSES": [{ "TARGET": "paint", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 2", "HEIGHT": "$HEIGHT / 2" }]
}*/

void main() {
  vec4 old = IMG_THIS_PIXEL(paint);
  float brush = max(IMG_THIS_PIXEL(silhouettes).r, IMG_THIS_PIXEL(touches).r);
  vec3 fresh = 0.65 + 0.35 * cos(0.9 * TIME + vec3(0.0, 2.1, 4.2));
  float left = wipe ? 0.0 : max(0.0, old.a - TIMEDELTA / seconds);
  gl_FragColor = vec4(brush >= left ? fresh : old.rgb, max(left, brush));
}
