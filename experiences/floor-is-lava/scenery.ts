// What the real room wears. It is all bright, since a projector adds light and a gym has daylight.
import { drawing, procedural } from 'roomlight/view';
import { RepeatWrapping } from 'three';

type Brush = CanvasRenderingContext2D;

const VISTA = { widthM: 8, heightM: 4, width: 2048, height: 1024 };
/** The shader lets lava flow wherever the picture of the walls has this colour, which nothing else in it comes near. */
const MOLTEN = '#ff0000';

/** Sets `edge` to the distance from `at` to the nearest border of slowly shifting cells, and `shade` to its cell's own number. */
const cells = (at: string, pace: number): string => /* glsl */ `
  vec2 at = ${at};
  float nearest = 9.0, second = 9.0, shade = 0.0;
  for (int i = 0; i < 9; i++) {
    vec2 cell = floor(at) + vec2(i % 3 - 1, i / 3 - 1);
    float own = hash(cell + 0.5);
    float gap = length(cell + 0.5 + 0.36 * sin(vec2(61.0, 97.0) * own + ${pace.toFixed(2)} * time) - at);
    if (gap < nearest) shade = own;
    second = min(second, max(gap, nearest));
    nearest = min(nearest, gap);
  }
  float edge = second - nearest;`;

const HEAT = { crust: '#e8320c', orange: '#ff7a0a', yellow: '#ffd21f', white: '#fff7b8' };

export const lava = procedural(
  /* glsl */ `
  vec2 swirl = 0.09 * sin(3.1 * point.zx + 0.6 * time) + 0.035 * sin(8.3 * point.zx - 0.9 * time);
  ${cells('2.3 * (point.xz + swirl) + vec2(0.11, 0.07) * time', 0.45)}
  float heat = noise(0.8 * point.xz + 0.15 * time) + 0.25 * surge;
  float vein = 0.04 + 0.2 * heat;
  vec3 color = mix(orange, crust, smoothstep(vein, vein + 0.45, edge) * (0.55 + 0.45 * shade));
  color = mix(color, crust * 0.8, 0.5 * smoothstep(0.52, 0.55, edge) * step(0.35, shade));
  color = mix(yellow, color, smoothstep(vein - 0.03, vein + 0.03, edge));
  color = mix(white, color, smoothstep(0.0, 0.4 * vein, edge));
  return mix(color, yellow, 0.3 * surge);`,
  { ...HEAT, surge: 0 },
);

export const rock = procedural(
  /* glsl */ `
  ${cells('4.5 * (abs(normal.y) > 0.6 ? point.xz : vec2(point.x + point.z, point.y))', 0)}
  vec3 color = mix(dark, light, 0.25 + 0.5 * shade + 0.35 * max(normal.y, 0.0));
  vec3 glow = mix(orange, yellow, 0.5 + 0.5 * sin(2.0 * time + 5.0 * point.x + 4.0 * point.z));
  return mix(glow, color * mix(0.7, 1.0, smoothstep(0.07, 0.16, edge)), smoothstep(0.04, 0.07, edge));`,
  { ...HEAT, dark: '#7d4a9c', light: '#d3a0dc' },
);

function fill(brush: Brush, color: string | CanvasGradient, path: string): void {
  brush.fillStyle = color;
  brush.fill(new Path2D(path));
}

export const disc = (x: number, y: number, radius: number, height = radius): string =>
  `M${x - radius} ${y}a${radius} ${height} 0 1 0 ${2 * radius} 0a${radius} ${height} 0 1 0 ${-2 * radius} 0`;

/** Draws around the origin, and puts the result at a place and a size. */
function placed(brush: Brush, [x, y, size]: number[], draw: (brush: Brush) => void): void {
  brush.setTransform(size, 0, 0, Math.abs(size), x, y);
  draw(brush);
  brush.resetTransform();
}

function cloud(brush: Brush): void {
  const puffs = (drop: number): string =>
    [-2, -1, 0, 1, 2].map((i) => disc(30 * i, drop + 8 * Math.abs(i), 36 - 7 * Math.abs(i))).join('');
  fill(brush, '#ffd9d0', puffs(8));
  fill(brush, '#ffffff', puffs(0));
}

function volcano(brush: Brush): void {
  for (const [x, y, radius] of [
    [92, -392, 44],
    [44, -366, 46],
    [14, -322, 33],
    [0, -284, 22],
  ]) {
    fill(brush, '#e3c5ea', disc(x + 4, y + 6, radius));
    fill(brush, '#fff4fa', disc(x - 3, y - 2, 0.9 * radius));
  }
  fill(brush, '#a565bd', 'M-290 0Q-110 -70 -52 -250H52Q110 -70 290 0z');
  fill(brush, '#834aa6', 'M20 -250H52Q110 -70 290 0H60L84 -50L40 -110L52 -160z');
  fill(brush, '#c68bd3', 'M-290 0Q-110 -70 -52 -250H-38L-62 -150L-84 -120L-100 -66L-190 0z');
  fill(brush, MOLTEN, disc(0, -250, 55, 13));
  fill(
    brush,
    MOLTEN,
    'M-55 -250Q-66 -205 -52 -200Q-38 -198 -36 -220Q-18 -200 -24 -160Q-44 -100 -24 -64Q-10 -36 -56 0H26Q34 -40 4 -76' +
      'Q-14 -104 0 -160Q4 -205 18 -218Q26 -170 42 -176Q54 -182 48 -212Q64 -210 55 -250z',
  );
}

function palm(brush: Brush): void {
  fill(brush, '#b06a3b', 'M-9 0Q-6 -90 22 -160l11 4Q10 -90 11 0z');
  for (const [i, turn] of [-2.9, -0.2, -2.3, -0.8, -1.55, 2.7, 0.45].entries()) {
    brush.save();
    brush.translate(27, -160);
    brush.rotate(turn);
    if (Math.abs(turn) > Math.PI / 2) brush.scale(1, -1);
    fill(brush, ['#13a05c', '#3fca6b'][i % 2], 'M0 0Q44 -36 92 12L70 4L66 -4L54 3L46 -6L36 2z');
    brush.restore();
  }
  fill(brush, '#7a4322', disc(20, -151, 8) + disc(34, -149, 8));
}

/** A skyline that meets itself at the picture's ends. */
function ridge(brush: Brush, color: string, level: number, swing: number, waves: number, step: number): void {
  const heightAt = (x: number): number => {
    const turn = (2 * Math.PI * x) / VISTA.width;
    return level + swing * (Math.sin(waves * turn + level) + 0.5 * Math.sin((3 * waves + 2) * turn));
  };
  const corners = Array.from({ length: VISTA.width / step + 1 }, (_, i) => `L${i * step} ${heightAt(i * step)}`);
  fill(brush, color, `M0 ${VISTA.height}${corners.join('')}V${VISTA.height}z`);
}

/** Volcanoes under a tropical sky, whose lava runs down to the floor. */
const vista = drawing([VISTA.width, VISTA.height], (brush, width, height) => {
  const sky = brush.createLinearGradient(0, 280, 0, 820);
  for (const [at, color] of ['#22b4f5', '#7fe3f7', '#fff3c2'].entries()) sky.addColorStop(at / 2, color);
  fill(brush, sky, `M0 0H${width}V${height}H0z`);
  for (const place of [
    [110, 520, 0.9],
    [640, 470, 1.2],
    [860, 600, 0.7],
    [1230, 450, 1],
    [1900, 560, 1],
    [400, 260, 1.4],
    [1500, 240, 1.5],
  ])
    placed(brush, place, cloud);
  ridge(brush, '#e2b9ea', 770, 34, 5, 64);
  for (const place of [
    [330, 900, 1.1],
    [1020, 880, -0.8],
    [1600, 900, 1.2],
  ])
    placed(brush, place, volcano);
  ridge(brush, MOLTEN, 880, 4, 6, 8);
  for (const x of [0, 690, 1270]) {
    for (const [dx, size] of [
      [-22, -0.85],
      [24, 1.15],
    ])
      for (const wrap of [-width, 0, width]) placed(brush, [x + dx + wrap, 915, size], palm);
    for (const wrap of [-width, 0, width])
      placed(brush, [x + wrap, 930, 1], () => {
        fill(brush, '#834aa6', 'M-124 14L-104 -12H104L126 14Q0 34 -124 14');
        fill(brush, '#ffe9ad', 'M-108 -8Q0 -56 108 -8Q0 12 -108 -8');
      });
  }
});
vista.wrapS = RepeatWrapping;

export const volcanoes = procedural(
  /* glsl */ `
  vec3 color = texture2D(vista, uv / vec2(${VISTA.widthM}.0, ${VISTA.heightM}.0)).rgb;
  float molten = smoothstep(0.55, 0.9, color.r - 3.0 * (color.g + color.b));
  if (molten == 0.0) return color;
  // Streams run down the slopes, and the lake at their feet drifts sideways.
  float flow = uv.y > 0.58 ? clouds(vec2(16.0, 4.0) * uv + vec2(0.0, 1.4 * time))
    : clouds(vec2(2.5, 14.0) * uv + vec2(0.3 * time, 0.5 * time));
  vec3 glow = mix(mix(crust, orange, smoothstep(0.22, 0.42, flow)), yellow, smoothstep(0.55, 0.6, flow));
  return mix(color, mix(glow, white, smoothstep(0.72, 0.76, flow)), molten);`,
  { ...HEAT, vista },
);
