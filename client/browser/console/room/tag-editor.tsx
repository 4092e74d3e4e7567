import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { degrees, radians } from '../../../../shared/math/scalar.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import type { Tag } from '../../../../shared/room/room.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { Field, Slider } from '../ui/fields.js';
import { Card } from '../ui/parts.js';
import { sentenceCase } from '../words.js';
import { kindOf } from './tag-kinds.js';

/** A tag that only this console knows of until it is saved. */
export interface Draft {
  tag: Tag;
  replace?: { name: string; index: number; centre: Tag['centre'] };
}

const SIDES = ['Width', 'Height', 'Depth'];
const AXES = ['X', 'Up', 'Z'];
const LONGEST_SIDE_M = 5;

export function TagEditor({ draft, onChange }: { draft: Draft; onChange(draft: Draft | null): void }): VNode {
  const { tag, replace } = draft;
  const sliders = useRef<HTMLDivElement>(null);
  useEffect(() => sliders.current?.querySelector('input')?.focus({ preventScroll: true }), []);
  const edit = (change: Partial<Tag>): void => onChange({ ...draft, tag: { ...tag, ...change } });
  const resize = (axis: number, side: number): void =>
    edit({
      size: tag.size.with(axis, side) as Vec3,
      // What stands on the floor stays on it.
      centre: tag.centre.with(
        1,
        tag.centre[1] + (axis === 1 && kindOf(tag.name)?.stands ? (side - tag.size[1]) / 2 : 0),
      ) as Vec3,
    });
  const save = async (): Promise<void> => {
    await post('room/tag', { ...tag, replace });
    onChange(null);
  };
  return (
    <Card title={sentenceCase(tag.name)}>
      <p class="subtitle">{kindOf(tag.name)?.meaning ?? 'Games can ask for places with this tag.'}</p>
      <div ref={sliders}>
        {SIDES.map((side, axis) => (
          <Slider
            key={side}
            label={side}
            value={tag.size[axis]}
            range={[0.05, Math.max(LONGEST_SIDE_M, tag.size[axis]), 0.05]}
            format={(metres) => `${metres.toFixed(2)} m`}
            onChange={(metres) => resize(axis, metres)}
          />
        ))}
        <Slider
          label="Turn"
          value={degrees(tag.yaw)}
          range={[-180, 180, 5]}
          format={(angle) => `${Math.round(angle)}°`}
          onChange={(angle) => edit({ yaw: radians(angle) })}
        />
      </div>
      <div class="fields three">
        {AXES.map((name, axis) => (
          <Field key={name} label={`${name} (m)`}>
            <input
              type="number"
              step={0.05}
              value={Math.round(100 * tag.centre[axis]) / 100}
              onChange={({ currentTarget: { valueAsNumber } }) =>
                Number.isFinite(valueAsNumber) && edit({ centre: tag.centre.with(axis, valueAsNumber) as Vec3 })
              }
            />
          </Field>
        ))}
      </div>
      <div class="pairs">
        <Button needs="nothing" onPress={() => onChange(null)}>
          Cancel
        </Button>
        <Button icon="tick" look="primary" onPress={save}>
          Save tag
        </Button>
      </div>
    </Card>
  );
}
