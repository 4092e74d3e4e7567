import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { degrees, radians } from '../../../../shared/math/scalar.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import type { Tag } from '../../../../shared/room/room.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { NumberField, Slider } from '../ui/fields.js';
import { Callout, Card } from '../ui/parts.js';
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
const FURTHEST_M = 2000;

interface EditorProps {
  draft: Draft;
  /** What is wrong with its place. */
  warning: string | null;
  onChange(draft: Draft | null): void;
}

export function TagEditor({ draft, warning, onChange }: EditorProps): VNode {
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
  const saveAnyway = (): void =>
    ask({
      title: 'Save it outside the room?',
      body: <p>{warning} It protects nothing there.</p>,
      action: 'Save anyway',
      onConfirm: save,
    });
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
          <NumberField
            key={name}
            label={`${name} (m)`}
            value={tag.centre[axis]}
            range={[-FURTHEST_M, FURTHEST_M, 0.01]}
            onChange={(at) => edit({ centre: tag.centre.with(axis, at) as Vec3 })}
          />
        ))}
      </div>
      {warning && (
        <Callout tone="warn" title={warning}>
          Tap the room to bring it back.
        </Callout>
      )}
      <div class="pairs">
        <Button needs="nothing" onPress={() => onChange(null)}>
          Cancel
        </Button>
        <Button icon="tick" look="primary" onPress={warning ? saveAnyway : save}>
          Save tag
        </Button>
      </div>
    </Card>
  );
}
