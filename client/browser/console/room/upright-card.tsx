import type { VNode } from 'preact';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import type { Surface } from '../../../../shared/room/room.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { announce } from '../ui/notices.js';
import { Card } from '../ui/parts.js';

/** The world's axes follow the largest wall, so one of these stands up a room that lies on its side. */
const QUARTER_TURNS: Record<string, Vec3> = {
  'Tip left': [1, 0, 0],
  'Tip right': [-1, 0, 0],
  'Tip back': [0, 0, 1],
  'Tip forward': [0, 0, -1],
};

/** Lets the installer say which way is up. `chosen` is the surface that they tapped. */
export function UprightCard({ chosen, isDoubtful }: { chosen?: Surface; isDoubtful: boolean }): VNode {
  const level = (request: { floor: string } | { up: Vec3 }, done: string): Promise<void> =>
    post('room/level', request).then(() => announce(done));
  return (
    <Card title={isDoubtful ? 'Is the room upright?' : 'Stand the room upright'}>
      <p class="subtitle">
        {isDoubtful && 'The calibration could not tell for sure which way is up. '}
        If the room lies on its side, tap its real floor. If no floor was seen, tip the room until it stands.
      </p>
      <div class="row stretched">
        <Button
          disabled={!chosen}
          onPress={() => chosen && level({ floor: chosen.id }, 'The room now stands on that surface.')}
        >
          This is the floor
        </Button>
        {isDoubtful && (
          <Button icon="tick" onPress={() => level({ up: [0, 1, 0] }, 'The room stays as it is.')}>
            It is upright
          </Button>
        )}
      </div>
      <div class="pairs">
        {Object.entries(QUARTER_TURNS).map(([name, up]) => (
          <Button key={name} onPress={() => level({ up }, 'The room was tipped by a quarter turn.')}>
            {name}
          </Button>
        ))}
      </div>
    </Card>
  );
}
