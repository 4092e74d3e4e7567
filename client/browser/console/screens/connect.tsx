import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PreviewStream, Card as WallCard } from '../../../../shared/protocol/overview.js';
import { overview, post } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { Segments } from '../ui/fields.js';
import { Callout, Screen } from '../ui/parts.js';
import { JoinCard } from '../units/join-card.js';
import { UnitCard } from '../units/unit-card.js';

const STREAMS = { depth: 'Depth', color: 'Colour', infrared: 'Infrared' };

export function ConnectScreen(): VNode {
  const { units, game } = overview();
  const [stream, setStream] = useState<PreviewStream>('depth');
  const [isAdding, setAdding] = useState(false);
  if (units.length === 0)
    return (
      <Screen
        title="Connect your units"
        lead="A unit is a computer with a depth camera and a projector. Start each one, and it appears here."
      >
        <JoinCard isFirst />
      </Screen>
    );

  const projectors = units.flatMap((unit) => (unit.connected ? unit.projectors : []));
  const showOnAll = (card: WallCard): { pressed: boolean; disabled: boolean; onPress(): unknown } => {
    const pressed = projectors.length > 0 && projectors.every((projector) => projector.card === card);
    return {
      pressed,
      disabled: projectors.length === 0,
      onPress: () => post('units/show', { card: pressed ? null : card }),
    };
  };
  const isColorHeld = stream === 'color' && game.state === 'playing';
  return (
    <Screen
      title="Connect your units"
      lead={
        units.every(({ connected }) => connected)
          ? 'Put the names on the wall to tell the units apart, and focus each projector. Then check the aim.'
          : 'Not every unit is online. Bring it back, or remove it if it has gone for good.'
      }
      actions={
        <>
          <Button icon="plus" needs="nothing" pressed={isAdding} onPress={() => setAdding(!isAdding)}>
            Add a unit
          </Button>
          <NextLink to="aim">Next: aim</NextLink>
        </>
      }
    >
      {isAdding && <JoinCard />}
      <div class="row spread">
        <Segments label="Live picture" options={STREAMS} value={stream} onChange={setStream} />
        <div class="row">
          <Button icon="text" {...showOnAll('name')}>
            All names
          </Button>
          <Button icon="grid" {...showOnAll('focus')}>
            All focus grids
          </Button>
        </div>
      </div>
      {isColorHeld && (
        <Callout
          tone="info"
          title="The colour cameras are off during play."
          action={
            <Button icon="pause" onPress={() => post('pause')}>
              Pause the game
            </Button>
          }
        >
          They would slow the tracking, or blind some sensors to the gun.
        </Callout>
      )}
      <div class="tiles">
        {units.map((unit) => (
          <UnitCard key={unit.name} unit={unit} stream={stream} isHeld={isColorHeld && unit.isCalibrated} />
        ))}
      </div>
    </Screen>
  );
}
