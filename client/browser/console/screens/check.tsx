import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { projectorColor } from '../../../../shared/rig/aim.js';
import { ERROR_BANDS } from '../../../../shared/rig/error-bands.js';
import type { Rig } from '../../../../shared/rig/rig.js';
import type { Room } from '../../../../shared/room/room.js';
import { RedoButton } from '../report/projector-card.js';
import { heatMap, UNMEASURED } from '../room/paint.js';
import { Legend, RoomStage, useDevicesLayer } from '../room/room-stage.js';
import { model, overview, post, reports, titleOf } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { Callout, Card, Empty, Problems, Screen, Swatch } from '../ui/parts.js';
import { millimetres } from '../words.js';

const TITLE = 'Check the result';

export function CheckScreen(): VNode {
  const { room, rig } = model.value;
  if (room && rig && overview().hasRig) return <Checking room={room} rig={rig} />;
  return (
    <Screen title={TITLE} lead="See where light misses, and judge it by eye.">
      <Empty
        icon="grid"
        title="Nothing to check yet"
        text="After calibration, this shows the errors on the room and projects a test grid."
      >
        <NextLink to="calibrate">Calibrate</NextLink>
      </Empty>
    </Screen>
  );
}

function Checking({ room, rig }: { room: Room; rig: Rig }): VNode {
  const { report } = reports.value;
  const heat = useMemo(() => heatMap(room, rig, report), [room, rig, report]);
  const devices = useDevicesLayer();
  const isGridOn = overview().game.tool === 'test-grid';
  const accept = async (): Promise<void> => {
    if (isGridOn) await post('test-grid', { on: false });
    await post('setup', { step: 'check' });
    location.hash = 'tag';
  };
  const problems = report?.problems ?? [];
  return (
    <Screen
      fills
      title={TITLE}
      lead="Project the test grid and walk round. Its lines should be single, and run straight across corners and furniture."
      actions={
        <>
          <Button icon="grid" pressed={isGridOn} onPress={() => post('test-grid', { on: !isGridOn })}>
            Test grid
          </Button>
          <Button icon="tick" look="primary" onPress={accept}>
            Looks right
          </Button>
        </>
      }
    >
      <div class="split">
        <RoomStage room={room} inColor={false} layers={{ heat, devices }}>
          <Legend entries={[...ERROR_BANDS, UNMEASURED]} />
        </RoomStage>
        <div class="side">
          {rig.up === 'doubtful' && (
            <Callout
              tone="warn"
              title="The room may lie on its side."
              action={
                <a class="button" href="#tag">
                  Check which way is up
                </a>
              }
            />
          )}
          <Card title="Projectors">
            <p class="subtitle">Redo a unit whose lines are off.</p>
            <ul class="list">
              {rig.projectors.map(({ name }, i) => (
                <li key={name} class="wraps">
                  <Swatch color={projectorColor(i)} />
                  <span>
                    {titleOf(name)}
                    <small>
                      Median miss {millimetres(report?.projectors.find((each) => each.name === name)?.medianMm ?? null)}
                    </small>
                  </span>
                  <RedoButton device={name} />
                  <Problems problems={problems.filter(({ devices: named }) => named.includes(name))} />
                </li>
              ))}
            </ul>
          </Card>
        </div>
      </div>
    </Screen>
  );
}
