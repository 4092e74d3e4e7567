import type { VNode } from 'preact';
import { type AimReport, type AimSighting, projectorColor } from '../../../../shared/rig/aim.js';
import { withQuery } from '../api.js';
import { runJob } from '../jobs.js';
import { aim, overview, revision, titleOf } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { Badge, Callout, Card, Empty, Problems, Screen, Swatch } from '../ui/parts.js';
import { percent } from '../words.js';

const TITLE = 'Aim the units';
const LEADS = {
  pass: 'The sensors see enough of the light, and the scene has depth. Go on to calibrate.',
  warn: 'Calibration may work, but it is worth putting these right first. Then check again.',
  fail: 'Calibration would fail like this. Put the problems below right, then check again.',
};
/** Smaller patches are listed, but get no name on the picture. */
const NAMED_SHARE = 0.04;
/** As shares of the picture. */
const NAME_SIZE = [0.25, 0.1];

export function AimScreen(): VNode {
  const online = overview().units.filter(({ connected }) => connected);
  const report = aim.value;
  if (online.length === 0 && !report)
    return (
      <Screen title={TITLE} lead="A quick check, before the long capture, that calibration can succeed.">
        <Empty
          icon="aim"
          title="No unit is online"
          text="Connect a unit, and this shows what its sensor sees of each projector."
        >
          <NextLink to="connect">Connect a unit</NextLink>
        </Empty>
      </Screen>
    );
  const check = (
    <Button icon="aim" look={report?.verdict === 'pass' ? undefined : 'primary'} onPress={() => runJob('aim')}>
      {report ? 'Check again' : 'Check the aim'}
    </Button>
  );
  if (!report)
    return (
      <Screen
        title={TITLE}
        lead="Point the units as below, then check. Each projector flashes for a few seconds."
        actions={check}
      >
        <Advice />
      </Screen>
    );
  const unchecked = online.filter(({ projectors }) => projectors.some(({ name }) => !report.projectors.includes(name)));
  return (
    <Screen
      title={TITLE}
      lead={LEADS[report.verdict]}
      actions={
        <>
          {check}
          {report.verdict === 'pass' && <NextLink to="calibrate">Next: calibrate</NextLink>}
          {report.verdict === 'warn' && (
            <a class="button" href="#calibrate">
              Calibrate anyway
            </a>
          )}
        </>
      }
    >
      {unchecked.length > 0 && (
        <Callout
          tone="info"
          title={`Joined since this check: ${unchecked.map(({ name }) => titleOf(name)).join(', ')}.`}
        />
      )}
      {report.verdict === 'pass' && <Callout tone="pass" title="Every unit is well aimed." />}
      <Problems problems={report.problems} />
      <div class="tiles">
        {report.sensors.map((sensor) => (
          <SensorView key={sensor} sensor={sensor} report={report} />
        ))}
        {report.projectors.length > 1 && <Overlaps {...report} />}
      </div>
    </Screen>
  );
}

/** Moves a name down until it covers no other. */
function keptApart(sightings: AimSighting[]): AimSighting[] {
  const placed: AimSighting[] = [];
  for (const sighting of sightings.toSorted((a, b) => a.centre[1] - b.centre[1])) {
    const [x, y] = sighting.centre;
    const above = placed.filter(({ centre }) => Math.abs(centre[0] - x) < NAME_SIZE[0]);
    placed.push({ ...sighting, centre: [x, Math.max(y, ...above.map(({ centre }) => centre[1] + NAME_SIZE[1]))] });
  }
  return placed;
}

function SensorView({ sensor, report }: { sensor: string; report: AimReport }): VNode {
  const seen = report.sightings.filter((each) => each.sensor === sensor).sort((a, b) => b.share - a.share);
  const own = report.problems.filter(({ devices }) => devices.includes(sensor));
  const tone = own.some(({ severity }) => severity === 'fail') ? 'fail' : own.length > 0 ? 'warn' : 'pass';
  const colorOf = (projector: string): string => projectorColor(report.projectors.indexOf(projector));
  return (
    <Card title={`${titleOf(sensor)} sees`} aside={<Badge tone={tone}>{tone === 'pass' ? 'Good' : 'Aim again'}</Badge>}>
      <div class="picture fitted">
        <img
          src={`/api/${withQuery('aim/picture', { sensor, at: revision.value ?? '' })}`}
          alt={`The room as ${titleOf(sensor)} sees it, with each projector’s light marked`}
        />
        {keptApart(seen.filter(({ share }) => share >= NAMED_SHARE)).map(({ projector, centre: [x, y] }) => (
          <span key={projector} class="pin" style={{ left: percent(x), top: percent(y) }} aria-hidden="true">
            {titleOf(projector)}
          </span>
        ))}
      </div>
      <ul class="chips">
        {seen.map(({ projector, share }) => (
          <li key={projector}>
            <Swatch color={colorOf(projector)} />
            {titleOf(projector)} <b>{percent(share)}</b>
          </li>
        ))}
        {seen.length === 0 && <li>No projector’s light</li>}
      </ul>
    </Card>
  );
}

function Overlaps({ overlaps }: AimReport): VNode {
  return (
    <Card title="Overlap of the pictures">
      <p class="subtitle">A tenth with one neighbour is enough.</p>
      {overlaps.length === 0 && <p>No two pictures overlap.</p>}
      <ul class="bars">
        {overlaps
          .toSorted((a, b) => b.share - a.share)
          .map(({ projectors, share }) => (
            <li key={projectors.join()}>
              <span>{projectors.map(titleOf).join(' and ')}</span>
              <b>{percent(share)}</b>
              <i style={{ '--filled': percent(share) }} />
            </li>
          ))}
      </ul>
    </Card>
  );
}

const ADVICE = [
  {
    title: 'Overlap the pictures',
    text: 'Each picture should share about a tenth with a neighbour’s, where both sensors see it.',
    light: ['M50 130L10 20h130z', 'M190 130L100 20h130z'],
    things: 'M10 20h220M42 130h16v10H42zM182 130h16v10h-16z',
  },
  {
    title: 'Give the beam some depth',
    text: 'One bare wall is not enough. Aim into a corner, or at furniture, or put a big box in the light.',
    light: ['M120 130L30 20h180z'],
    things: 'M10 20h220M112 130h16v10h-16zM84 34h34v26H84zM146 36a12 12 0 1 0 0 24a12 12 0 0 0 0-24z',
  },
  {
    title: 'Dim the room',
    text: 'Close the blinds and turn the lamps down, so that the stripes stand out for the cameras.',
    light: ['M120 130L30 20h36zM120 130L102 20h36zM120 130L174 20h36z'],
    things: 'M10 20h220M112 130h16v10h-16zM212 116a15 15 0 0 1-18-18a15 15 0 1 0 18 18z',
  },
];

function Advice(): VNode {
  return (
    <div class="tiles fitting">
      {ADVICE.map(({ title, text, light, things }) => (
        <Card key={title} title={title}>
          <svg class="sketch" viewBox="0 0 240 155" aria-hidden="true">
            {light.map((path, i) => (
              <path key={path} d={path} fill={projectorColor(i)} opacity="0.35" />
            ))}
            <path class="things" d={things} />
          </svg>
          <p class="muted">{text}</p>
        </Card>
      ))}
    </div>
  );
}
