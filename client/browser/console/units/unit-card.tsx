import type { VNode } from 'preact';
import {
  MAX_LABEL_LENGTH,
  type PreviewStream,
  type UnitOverview,
  type Card as WallCard,
} from '../../../../shared/protocol/overview.js';
import { connection, overview, post, titleOf } from '../state.js';
import { troublesOf } from '../troubles.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Badge, Card, Figures, ProblemCallout } from '../ui/parts.js';
import { LivePicture } from './live-picture.js';

const figure = (value: number | null, unit: string): string => (value === null ? '–' : `${Math.round(value)}${unit}`);

function rename({ name, label }: UnitOverview): void {
  ask({
    title: `Rename ${titleOf(name)}`,
    body: (
      <>
        <Field label="Name">
          <input
            name="label"
            defaultValue={label ?? ''}
            placeholder={name}
            maxLength={MAX_LABEL_LENGTH}
            autocomplete="off"
          />
        </Field>
        <p class="muted">For the console and the wall. Commands and logs go on calling it {name}.</p>
      </>
    ),
    action: 'Rename',
    onConfirm: (fields) => post('units/rename', { unit: name, label: fields.get('label') }),
  });
}

function remove({ name, isCalibrated }: UnitOverview): void {
  ask({
    title: `Remove ${titleOf(name)}?`,
    body: (
      <p>
        It will need a new pairing code to join again.
        {isCalibrated && ' It also leaves the rig, and the other units stay calibrated.'}
      </p>
    ),
    action: 'Remove',
    isDangerous: true,
    onConfirm: () => post('units/remove', { unit: name }),
  });
}

/** Why a sensor has no picture now, if so. */
function absence(unit: UnitOverview, hasStream: boolean, isHeld: boolean): string | null {
  if (!unit.connected || connection.value !== 'online') return 'No connection';
  if (overview().job) return 'Busy with the capture';
  if (!hasStream) return 'This sensor has no such camera';
  return isHeld ? 'Off during play' : null;
}

export function UnitCard({
  unit,
  stream,
  isHeld,
}: {
  unit: UnitOverview;
  stream: PreviewStream;
  isHeld: boolean;
}): VNode {
  const { name, label, connected, sensors, projectors } = unit;
  const title = titleOf(name);
  const frameMs = Math.max(0, ...unit.pages.map((page) => page.frameMs ?? 0));
  const problems = troublesOf(unit);
  const badge = (
    <Badge tone={!connected ? 'fail' : problems.length > 0 ? 'warn' : 'pass'}>
      {!connected ? 'Offline' : problems.length > 0 ? 'Needs care' : 'Online'}
    </Badge>
  );
  const makeUp = [
    label && name,
    ...sensors.map(({ product }) => product),
    ...projectors.map(({ width, height }) => `${width} × ${height}`),
  ];
  return (
    <Card title={title} aside={badge}>
      <p class="subtitle">{makeUp.filter(Boolean).join(' · ') || 'It has not joined yet'}</p>
      {(sensors.length > 0 ? sensors : connected ? [] : [null]).map((sensor) => {
        const why = absence(unit, sensor?.streams.includes(stream) ?? false, isHeld);
        return why || !sensor ? (
          <div class="picture" key={sensor?.name}>
            <p>{why}</p>
          </div>
        ) : (
          <LivePicture key={`${sensor.name} ${stream}`} sensor={sensor.name} stream={stream} />
        );
      })}
      {connected && (
        <Figures
          figures={{
            Tracking: figure(unit.tracking ? unit.frameRate : null, ' fps'),
            Delay: figure(unit.delayMs, ' ms'),
            Network: figure(unit.roundTripMs, ' ms'),
            Dropped: figure(unit.drops, ''),
            ...(frameMs > 0 && { Picture: figure(1000 / frameMs, ' fps') }),
          }}
        />
      )}
      {problems.map((problem) => (
        <ProblemCallout key={problem.message} problem={{ ...problem, devices: [] }} />
      ))}
      <div class="row card-foot">
        {connected &&
          projectors.map((projector) => (
            <WallButtons key={projector.name} {...projector} isOneOfMany={projectors.length > 1} />
          ))}
        <div class="row tight push">
          <Button icon="pencil" look="quiet" label={`Rename ${title}`} needs="master" onPress={() => rename(unit)} />
          <Button icon="bin" look="quiet" label={`Remove ${title}`} onPress={() => remove(unit)} />
        </div>
      </div>
    </Card>
  );
}

function WallButtons({
  name,
  card,
  isOneOfMany,
}: UnitOverview['projectors'][number] & { isOneOfMany: boolean }): VNode {
  const toggle = (wanted: WallCard): { pressed: boolean; onPress(): unknown } => ({
    pressed: card === wanted,
    onPress: () => post('units/show', { projector: name, card: card === wanted ? null : wanted }),
  });
  return (
    <div class="row tight">
      {isOneOfMany && <span class="muted">{titleOf(name)}</span>}
      <Button icon="text" label={`Name of ${titleOf(name)} on the wall`} {...toggle('name')}>
        Name
      </Button>
      <Button icon="grid" label={`Focus grid on ${titleOf(name)}`} {...toggle('focus')}>
        Focus
      </Button>
    </div>
  );
}
