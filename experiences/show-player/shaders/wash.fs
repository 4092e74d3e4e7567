/*{
  "DESCRIPTION": "One colour, or a gradient between two.",
  "ISFVSN": "2",
  "INPUTS": [
    { "NAME": "top", "LABEL": "Top", "TYPE": "color", "DEFAULT": [1.0, 0.85, 0.6, 1.0] },
    { "NAME": "bottom", "LABEL": "Bottom", "TYPE": "color", "DEFAULT": [1.0, 0.5, 0.35, 1.0] }
  ]
}*/

void main() {
  gl_FragColor = mix(bottom, top, isf_FragNormCoord.y);
}
