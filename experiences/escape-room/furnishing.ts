import { type GameRoom, type LayoutItem, type PlacedItem, type Placement, type Vec3, vec } from 'roomlight/game';
import { CANDLES, kinds, RUNES, type Study } from './rules.js';

type Prop = keyof typeof kinds;

/** The widest disc of lit wall, and the size of the props in such a room. */
const SIZES = [
  { radius: 0.85, scale: 1 },
  { radius: 0.65, scale: 0.8 },
  { radius: 0, scale: 0.55 },
];

export function propsFor(room: GameRoom): LayoutItem[] {
  const { scale } = SIZES.find(({ radius }) => !room.whyNoSpot({ on: 'wall', radius })) ?? SIZES[2];
  const size = (...sides: Vec3): Vec3 => vec.scale(sides, scale);
  // Where little of the floor is lit, everything hangs on the walls.
  const hasFloor = !room.whyNoSpot({ on: 'floor', radius: 0.4, reachable: true });
  const [floor, desk] = hasFloor ? (['floor', 'desk'] as const) : (['wall', 'wall'] as const);
  const need = hasFloor ? 'reach' : 'see';
  return [
    {
      name: 'door',
      need,
      on: 'wall',
      size: size(0.8, 1.5, 0.02),
      height: [0.75 * scale, hasFloor ? 0.75 * scale + 0.25 : 2],
    },
    { name: 'notice', on: 'wall', size: size(0.85, 0.55, 0.02) },
    {
      name: 'painting',
      on: 'wall',
      size: size(0.9, 0.5, 0.02),
      children: [
        {
          name: 'candle',
          on: 'wall',
          size: size(0.2, 0.35, 0.1),
          need,
          where: { nextTo: 'painting', sides: ['left', 'right'] },
        },
      ],
    },
    {
      name: 'chest',
      on: floor,
      size: size(0.5, 0.36, 0.34),
      need,
      children: [
        {
          name: 'seal',
          need,
          on: floor,
          size: hasFloor ? size(0.55, 0.01, 0.55) : size(0.55, 0.55, 0.01),
          where: hasFloor ? { inLineWith: 'chest', gap: [0.3, 1.5] } : { nextTo: 'chest' },
        },
      ],
    },
    { name: 'candle', on: desk, size: size(0.2, 0.35, 0.2), count: CANDLES - 1, need },
    { name: 'rune', on: 'wall', size: size(0.32, 0.32, 0.02), count: RUNES, need, height: [0.6, 1.7] },
  ];
}

/** An entity stands on its surface with +Y out of it, while an item is an upright box. */
function poseOf({ on, size: [, height, depth], quaternion }: PlacedItem, centre: Vec3): Placement {
  if (on !== 'wall') return { position: vec.add(centre, [0, -height / 2, 0]), quaternion };
  const out = vec.rotate([0, 0, 1], quaternion);
  return { position: vec.addScaled(centre, out, -depth / 2), quaternion: vec.aim([0, -1, 0], out) };
}

/** Puts an entity at each prop's place. One that finds no place shrinks until it fits somewhere, since every puzzle must be there. */
export function furnish(game: Study): void {
  const { room } = game;
  for (const kind of Object.keys(kinds) as Prop[]) for (const prop of game.all(kind)) game.remove(prop);
  const items = [...game.props].sort((a, b) => Number(b.valid) - Number(a.valid));
  const props = items.flatMap((item) => {
    const [width, height] = item.size;
    // Until all are placed, each keeps the others off its corners too.
    const radius = Math.hypot(width, height) / 2;
    const place = item.valid
      ? { ...poseOf(item, item.position), radius }
      : room.findSpot(
          { radius: 0.7 * radius, orientation: 'vertical', reachable: item.need === 'reach' },
          ...[1, 0.7, 0.45].flatMap((share) => [
            { radius: share * radius, orientation: 'vertical' as const },
            { radius: share * radius },
          ]),
          { radius: 0.04 },
          { radius: 0.02, free: false, required: true },
        );
    return place ? [{ prop: game.spawn(item.name as Prop, place), share: width / 2 / radius }] : [];
  });
  for (const { prop, share } of props) prop.radius = Math.max(0.04, share * prop.radius);
  game.all('rune').forEach((rune, glyph) => {
    rune.data.glyph = glyph;
  });
}
