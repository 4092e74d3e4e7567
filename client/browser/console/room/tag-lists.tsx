import type { VNode } from 'preact';
import { type Room, SURFACE_LABELS, type Surface, type Tag } from '../../../../shared/room/room.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { Select } from '../ui/fields.js';
import { announce } from '../ui/notices.js';
import { Card, Swatch } from '../ui/parts.js';
import { sentenceCase } from '../words.js';
import type { Draft } from './tag-editor.js';
import { tagColor } from './tag-kinds.js';

/** The name of the tags that only relabel a surface. */
const RELABELLED = 'relabelled';

export function TagList(props: { tags: Tag[]; isStray(tag: Tag): unknown; onEdit(draft: Draft): void }): VNode | null {
  const { tags, isStray, onEdit } = props;
  if (tags.length === 0) return null;
  return (
    <ul class="list" aria-label="Tags">
      {tags.map((tag, index) => {
        const { name, label, size, centre } = tag;
        const title = label ? `Relabelled as ${label}` : sentenceCase(name);
        return (
          <li key={index}>
            <Swatch color={tagColor(name)} />
            <span>
              {title}
              <small>{size.map((side) => side.toFixed(1)).join(' × ')} m</small>
              {isStray(tag) && <small class="error-text">Outside the room</small>}
            </span>
            <div class="row tight">
              {!label && (
                <Button
                  icon="pencil"
                  look="quiet"
                  label={`Edit tag ${index + 1}, ${title}`}
                  onPress={() => onEdit({ tag, replace: { name, index, centre } })}
                />
              )}
              <Button
                icon="bin"
                look="quiet"
                label={`Remove tag ${index + 1}, ${title}`}
                onPress={() => post('room/untag', { name, index, centre })}
              />
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function SurfaceCard({
  room,
  chosen,
  onChoose,
}: {
  room: Room;
  chosen?: Surface;
  onChoose(id: string | null): void;
}): VNode {
  const options = room.surfaces.map(({ id, label, areaM2 }) => [
    id,
    `${sentenceCase(label)}, ${areaM2.toFixed(1)} m² (${id})`,
  ]);
  const relabel = async ({ id }: Surface, label: string): Promise<void> => {
    await post('room/tag', { name: RELABELLED, surface: id, label });
    onChoose(null);
    announce(`The surface is now labelled ${label}.`);
  };
  return (
    <Card title="Relabel">
      <Select
        label="Surface"
        options={{ '': 'Tap one, or choose here', ...Object.fromEntries(options) }}
        value={chosen?.id ?? ''}
        onChange={onChoose}
      />
      {chosen && (
        <div class="pairs three">
          {SURFACE_LABELS.map((label) => (
            <Button
              key={label}
              pressed={label === chosen.label}
              onPress={() => label !== chosen.label && relabel(chosen, label)}
            >
              {sentenceCase(label)}
            </Button>
          ))}
        </div>
      )}
    </Card>
  );
}
