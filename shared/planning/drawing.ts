// A plan from above, as SVG. The walls are folded outwards like the sides of a box, so that they show too.

import { boundsOf } from '../geometry/polygon.js';
import { escapeHtml } from '../html.js';
import { groupBy, maxBy } from '../math/statistics.js';
import { addScaled, distance, type Vec2, type Vec3 } from '../math/vec3.js';
import type { MapLook } from '../room/covers.js';
import { type Surface, vAxisOf } from '../room/room.js';
import { middleOf } from '../room/surface-frame.js';
import type { Assessment, PlannedUnit, Spot } from './assess.js';
import type { PlanMap } from './maps.js';
import type { Survey } from './survey.js';

/** The longer side of the floor, the height of a folded wall and the space around, in the drawing's own units. */
const SIZE = { floor: 800, wall: 80, margin: 30 };
const UNIT = { radius: 13, arrow: 42 };
const OPENING_COLORS = { door: '#a8651f', window: '#2f8fd0' };
const QUARTER_TURN = Math.PI / 2;

export class Drawing {
  private readonly perMetre: number;
  private readonly viewBox: string;
  /** The level direction that is to the right on the page. */
  private readonly right: Vec3;
  private readonly topY: number;

  constructor(
    private readonly survey: Survey,
    private readonly assessment: Assessment,
  ) {
    // A scan's axes are wherever the phone happened to point, so the page is turned square to the largest wall.
    const [x, , z] = maxBy(survey.walls, ({ areaM2 }) => areaM2)?.uAxis ?? [1, 0, 0];
    const turn = Math.atan2(z, x) - QUARTER_TURN * Math.round(Math.atan2(z, x) / QUARTER_TURN);
    this.right = [Math.cos(turn), 0, Math.sin(turn)];
    this.topY = assessment.spots.reduce((top, { point }) => Math.max(top, point[1]), survey.space.ceilingY);
    const { min, max } = boundsOf(survey.space.outline.map((ring) => ring.map(([x, z]) => this.turned([x, 0, z]))));
    this.perMetre = SIZE.floor / Math.max(max[0] - min[0], max[1] - min[1]);
    const rim = SIZE.wall + SIZE.margin;
    this.viewBox = [
      ...min.map((low) => low * this.perMetre - rim),
      ...max.map((high, axis) => (high - min[axis]) * this.perMetre + 2 * rim),
    ]
      .map(Math.round)
      .join(' ');
  }

  /** The units with their tapes, among named walls, doors and windows. */
  places(): string {
    const { units } = this.assessment.plan;
    const tapes = units.flatMap(({ position, hanging }) =>
      hanging.tapes.map(({ start }) => `<path class="tape" d="M${this.at(start)}L${this.at(position)}"/>`),
    );
    const used = units.flatMap(({ hanging }) => [hanging.facing?.wall, ...hanging.tapes.map(({ wall }) => wall)]);
    const names = this.survey.walls
      .filter(({ id }) => used.includes(id))
      .map((wall) => this.text(addScaled(middleOf(wall), wall.normal, -SIZE.wall / 2 / this.perMetre), wall.id));
    const ground = this.patches(({ surface }) =>
      surface.label === 'wall' ? '#eceef2' : surface.label === 'floor' ? null : '#c9ced8',
    );
    return this.svg('Where the units hang', [ground, this.outline(), ...this.openings(), ...tapes, ...names]);
  }

  map({ title, lookOf }: PlanMap): string {
    const colorOf = (look: MapLook | null): string => look?.color ?? '#eceef2';
    return this.svg(title, [this.patches((spot) => colorOf(lookOf(spot))), this.outline()]);
  }

  private svg(title: string, parts: string[]): string {
    const units = this.assessment.plan.units.map((unit, i) => this.unit(unit, i));
    return `<svg role="img" aria-label="${escapeHtml(title)}" viewBox="${this.viewBox}">${[...parts, ...units].join('')}</svg>`;
  }

  private unit({ position, yaw }: PlannedUnit, index: number): string {
    const tip = addScaled(position, [-Math.sin(yaw), 0, -Math.cos(yaw)], UNIT.arrow / this.perMetre);
    const [x, y] = this.at(position);
    return `<path class="aim" d="M${x},${y}L${this.at(tip)}"/><circle cx="${x}" cy="${y}" r="${UNIT.radius}"/><text class="number" x="${x}" y="${y}">${index + 1}</text>`;
  }

  private text(point: Vec3, words: string): string {
    const [x, y] = this.at(point);
    return `<text x="${x}" y="${y}">${escapeHtml(words)}</text>`;
  }

  private outline(): string {
    const rings = this.survey.space.outline.map((ring) => `M${ring.map(([x, z]) => this.at([x, 0, z])).join('L')}Z`);
    return `<path class="outline" d="${rings.join('')}"/>`;
  }

  private openings(): string[] {
    return this.survey.room.plan.openings.map(({ kind, centre, normal, width }) => {
      const ends = [-1, 1].map((side) => this.at(addScaled(centre, [normal[2], 0, -normal[0]], (side * width) / 2)));
      return `<path stroke="${OPENING_COLORS[kind]}" stroke-width="9" d="M${ends.join('L')}"/>${this.text(addScaled(centre, normal, UNIT.arrow / this.perMetre), kind)}`;
    });
  }

  /** Neighbours of one colour are drawn as one strip, which keeps the page small. */
  private patches(colorOf: (spot: Spot) => string | null): string {
    const strips: { color: string; first: Spot; last: Spot }[] = [];
    for (const spot of this.assessment.spots) {
      const color = spot.surface.label === 'wall' || spot.surface.normal[1] > 0.5 ? colorOf(spot) : null;
      const strip = strips.at(-1);
      const isNext = strip?.last.surface === spot.surface && isBeside(strip.last, spot);
      if (isNext && strip.color === color) strip.last = spot;
      else if (color) strips.push({ color, first: spot, last: spot });
    }
    const paths = [...groupBy(strips, ({ color }) => color)].map(
      ([color, all]) =>
        `<path fill="${color}" stroke="${color}" d="${all.map((strip) => this.strip(strip)).join('')}"/>`,
    );
    return paths.join('');
  }

  private strip({ first, last }: { first: Spot; last: Spot }): string {
    const { surface, sides } = first;
    const corner = ({ point }: Spot, across: number, up: number): Vec2 =>
      this.folded(
        surface,
        addScaled(addScaled(point, surface.uAxis, (across * sides[0]) / 2), vAxisOf(surface), (up * sides[1]) / 2),
      );
    return `M${[corner(first, -1, -1), corner(last, 1, -1), corner(last, 1, 1), corner(first, -1, 1)].join('L')}Z`;
  }

  private folded({ label, normal }: Surface, point: Vec3): Vec2 {
    const { floorY } = this.survey.space;
    const share = label === 'wall' ? (point[1] - floorY) / (this.topY - floorY) : 0;
    return this.at(addScaled(point, normal, (-share * SIZE.wall) / this.perMetre));
  }

  private turned([x, , z]: Vec3): Vec2 {
    const [cos, , sin] = this.right;
    return [cos * x + sin * z, cos * z - sin * x];
  }

  private at(point: Vec3): Vec2 {
    return this.turned(point).map((metres) => Math.round(metres * this.perMetre)) as Vec2;
  }
}

const isBeside = ({ point, surface, sides }: Spot, next: Spot): boolean =>
  distance(addScaled(point, surface.uAxis, sides[0]), next.point) < sides[0] / 2;
