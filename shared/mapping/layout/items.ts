import { z } from 'zod';
import { InputError } from '../../errors.js';

export const MOUNTS = ['against-wall', 'wall', 'desk', 'floor', 'horizontal'] as const;
export const SIDES = ['left', 'right', 'front', 'back'] as const;
/** What an item stands or hangs on. They are placed in this order. */
export type Mount = (typeof MOUNTS)[number];
export type Side = (typeof SIDES)[number];

/** Conditions that must all hold. A name is that of an earlier item of the same tree. */
export interface Relations {
  /** With its back to the edge of the floor or the desk. */
  atEdge?: boolean;
  nextTo?: string;
  /** Which sides of `nextTo`, as someone looking at its front sees them. */
  sides?: readonly Side[];
  facing?: string;
  /** Straight in front of it. */
  inLineWith?: string;
  between?: readonly [string, string];
  onTopOf?: string;
  /** Within its box, as a stool is under a table. */
  under?: string;
  /** The least and most gap to `nextTo`, or else to `inLineWith`, or else to `facing`. */
  gap?: readonly [min: number, max: number];
  /** `doors`, `windows` and names of items, each with the least gap. */
  awayFrom?: Readonly<Record<string, number>>;
}

export interface LayoutItem {
  name: string;
  on: Mount;
  size: readonly [width: number, height: number, depth: number];
  /** 1 by default. */
  count?: number;
  /** Whether players must only see it, which is the default, or also walk up to it and touch it. */
  need?: 'see' | 'reach';
  /** The game cannot be played without it, so `roomlight check` fails when it cannot be placed. */
  required?: boolean;
  /** The lowest and highest place of its centre above the floor. */
  height?: readonly [min: number, max: number];
  where?: Relations;
  /** Placed with each copy of this item, which moves elsewhere if they do not fit. */
  children?: readonly LayoutItem[];
}

const MAX_COPIES = 500;
const MAX_DEPTH = 8;
const SIDE_M = { min: 0.001, max: 1000 };

const name = z.string('give a name in quotes').min(1, 'give a name').max(100, 'use at most 100 characters');
const length = z.number('give metres as a number, without quotes').min(0, 'give 0 or more');
const range = z
  .tuple([length, length], 'give [least, most]')
  .refine(([min, max]) => min <= max, 'the least comes first');
const side = z
  .number('give metres as a number, without quotes')
  .min(SIDE_M.min, `give at least ${SIDE_M.min} m`)
  .max(SIDE_M.max, `give at most ${SIDE_M.max} m`);

const itemSchema = z.strictObject({
  name,
  on: z.enum(MOUNTS, `give one of ${MOUNTS.join(', ')}`),
  size: z.tuple([side, side, side], 'give [width, height, depth] in metres'),
  count: z.int('give a whole number').min(0, 'give 0 or more').max(MAX_COPIES, `the limit is ${MAX_COPIES}`).optional(),
  need: z.enum(['see', 'reach'], 'give see or reach').optional(),
  required: z.boolean('give true or false').optional(),
  height: range.optional(),
  where: z
    .strictObject({
      atEdge: z.boolean().optional(),
      nextTo: name.optional(),
      sides: z.array(z.enum(SIDES)).min(1).optional(),
      facing: name.optional(),
      inLineWith: name.optional(),
      between: z.tuple([name, name]).optional(),
      onTopOf: name.optional(),
      under: name.optional(),
      gap: range.optional(),
      awayFrom: z.record(name, length).optional(),
    })
    .optional(),
  children: z.array(z.unknown()).optional(),
});

const OPENING_NAMES = ['doors', 'windows'];

/** The items that an item's conditions name, each with the condition that names it. */
export function referencesOf({ where = {} }: LayoutItem): [field: string, name: string][] {
  const { nextTo, facing, inLineWith, between, onTopOf, under, awayFrom = {} } = where;
  const away = Object.keys(awayFrom).filter((key) => !OPENING_NAMES.includes(key));
  return Object.entries({ nextTo, facing, inLineWith, between, onTopOf, under, awayFrom: away }).flatMap(
    ([field, names]) => [names ?? []].flat().map((each): [string, string] => [field, each]),
  );
}

const copiesOf = (items: readonly LayoutItem[]): number =>
  items.reduce((total, { count = 1, children = [] }) => total + count * (1 + copiesOf(children)), 0);

/** Checks the contents of a layout file. An error names `source`, the item and the field. */
export function parseLayout(layout: unknown, source: string): LayoutItem[] {
  const entries = (layout as { items?: unknown } | null)?.items;
  if (!Array.isArray(entries)) throw new InputError(`${source}: "items" must be a list, as in { "items": [ … ] }.`);
  const tooMany = new InputError(`${source} asks for more than ${MAX_COPIES} items in all. Lower a "count".`);
  if (entries.length > MAX_COPIES) throw tooMany;

  const parseItem = (entry: unknown, path: number[], earlier: Set<string>): LayoutItem => {
    const given = (entry as { name?: unknown } | null)?.name;
    const label = `item ${path.join('.')}${typeof given === 'string' && given ? ` (${JSON.stringify(given.slice(0, 100))})` : ''}`;
    const refuse = (field: string, message: string): never => {
      throw new InputError(`${source}: ${label}${field && `, field "${field}"`}: ${message}.`);
    };
    const parsed = itemSchema.safeParse(entry);
    if (!parsed.success) {
      const { issues } = parsed.error;
      const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
      const field = issue.path.filter((part) => typeof part === 'string');
      if (issue.code === 'unrecognized_keys')
        return refuse([...field, issue.keys[0]].join('.'), 'there is no such field');
      return refuse(field.join('.'), issue.message);
    }
    const { children, ...item } = parsed.data;
    const clash = clashIn(item);
    if (clash) refuse(...clash);
    for (const [field, other] of referencesOf(item)) {
      if (!earlier.has(other))
        refuse(
          `where.${field}`,
          `${JSON.stringify(other)} is not an earlier item of its tree; list this item in the "children" of that one`,
        );
    }
    if (item.count !== 0) earlier.add(item.name);
    if (!children) return item;
    if (path.length >= MAX_DEPTH) refuse('children', `a tree may be ${MAX_DEPTH} levels deep`);
    const known = item.count === 0 ? new Set([...earlier, item.name]) : earlier;
    return { ...item, children: children.map((child, i) => parseItem(child, [...path, i + 1], known)) };
  };

  const items = entries.map((entry, i) => parseItem(entry, [i + 1], new Set()));
  if (copiesOf(items) > MAX_COPIES) throw tooMany;
  return items;
}

function clashIn({ on, where = {} }: LayoutItem): [field: string, message: string] | null {
  const isOnWall = on === 'wall' || on === 'against-wall';
  if (where.onTopOf && where.under) return ['where.under', 'an item cannot be both on top and under'];
  if (where.onTopOf && on !== 'desk' && on !== 'horizontal') return ['on', 'with onTopOf, give desk or horizontal'];
  if (where.under && (isOnWall || on === 'desk')) return ['on', 'with under, give floor or horizontal'];
  if (where.sides && !where.nextTo) return ['where.sides', 'it needs nextTo'];
  if (where.gap && !(where.nextTo ?? where.inLineWith ?? where.facing))
    return ['where.gap', 'it needs nextTo, inLineWith or facing'];
  return null;
}
