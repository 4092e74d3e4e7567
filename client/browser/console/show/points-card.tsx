import type { VNode } from 'preact';
import { POINT_PREFIX, POINT_SIDE_M } from '../../../../shared/room/points.js';
import type { Room } from '../../../../shared/room/room.js';
import type { RoomHit, RoomView } from '../room/room-view.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Card } from '../ui/parts.js';

/** On what is level, the point faces whoever placed it. A name that is in use moves its point. */
export function askForPoint({ tags }: Room, { point }: RoomHit, view: RoomView | null): void {
  const [x, , z] = view?.right ?? [1, 0, 0];
  ask({
    title: 'Name the point',
    body: (
      <Field label="Point name">
        <input name="name" required maxLength={80} autocomplete="off" />
      </Field>
    ),
    action: 'Place it',
    onConfirm(fields) {
      const name = POINT_PREFIX + String(fields.get('name')).trim();
      const index = tags.findIndex((tag) => tag.name === name);
      const box = { centre: point.toArray(), size: [POINT_SIDE_M, POINT_SIDE_M, POINT_SIDE_M], yaw: Math.atan2(-z, x) };
      return post('room/tag', { name, ...box, ...(index >= 0 && { replace: { name, index } }) });
    },
  });
}

export function PointsCard({ room, isPlacing, onPlace }: { room: Room; isPlacing: boolean; onPlace(): void }): VNode {
  const points = room.tags.filter(({ name }) => name.startsWith(POINT_PREFIX));
  return (
    <Card title="Points">
      <small>Games find a point by its name, and a touch on one can change the scene.</small>
      <Button icon="aim" pressed={isPlacing} onPress={onPlace}>
        Place a point
      </Button>
      <ul class="list" aria-label="Points">
        {points.map(({ name, centre }, i) => (
          <li key={i}>
            <span>
              {name.slice(POINT_PREFIX.length)}
              <small>{centre.map((metres) => metres.toFixed(2)).join(', ')} m</small>
            </span>
            <Button
              icon="bin"
              look="quiet"
              label={`Remove the point ${name.slice(POINT_PREFIX.length)}`}
              onPress={() => post('room/untag', { name })}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
