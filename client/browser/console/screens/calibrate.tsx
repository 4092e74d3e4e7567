import type { VNode } from 'preact';
import { type CalibrationReport, worstMedianMm } from '../../../../shared/rig/report.js';
import { calibrate } from '../jobs.js';
import { EarlierRigs } from '../report/earlier-rigs.js';
import { ProjectorCard } from '../report/projector-card.js';
import { aim, overview, reports, titleOf, unitOf } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import { Callout, Card, Empty, Figures, Problems, Screen } from '../ui/parts.js';
import { millimetres } from '../words.js';

const TITLE = 'Calibrate';
const HEADLINES = {
  pass: ['The calibration is good', 'Light lands where it should, measured on points that the fit did not use.'],
  warn: [
    'Usable, with warnings',
    'Games will play. Read the warnings beside their units, and redo a unit if it matters.',
  ],
  fail: ['The calibration failed', 'Nothing was saved. Put the problems below right, then calibrate again.'],
};

export function CalibrateScreen(): VNode {
  const { units, hasRig, job } = overview();
  const { report, failed } = reports.value;
  const shown = failed ?? report;
  const canStart = units.some(({ connected }) => connected);
  if (!canStart && !hasRig && !shown)
    return (
      <Screen title={TITLE} lead="The units measure each other and the room, with one button.">
        <Empty icon="stripes" title="No unit is online" text="Connect your units and check their aim first.">
          <NextLink to="connect">Connect a unit</NextLink>
        </Empty>
      </Screen>
    );
  const isDone = hasRig && !failed;
  const lead =
    job?.kind === 'calibrate'
      ? 'Keep out of the room, and leave everything still, until the stripes stop.'
      : isDone
        ? 'Next, see the errors on the room and check the test grid by eye.'
        : 'Leave the room, then start. Each projector shows stripes in turn.';
  return (
    <Screen
      title={TITLE}
      lead={lead}
      actions={
        <>
          <Button icon="stripes" look={isDone ? undefined : 'primary'} disabled={!canStart} onPress={() => calibrate()}>
            {hasRig || failed ? 'Calibrate again' : 'Start calibrating'}
          </Button>
          {isDone && <NextLink to="check">Next: check</NextLink>}
        </>
      }
    >
      {shown ? (
        <Report report={shown} />
      ) : hasRig ? (
        <Callout tone="info" title="This rig was imported or edited, so it has no report." />
      ) : (
        <Checklist />
      )}
      <EarlierRigs />
    </Screen>
  );
}

function Checklist(): VNode {
  const verdict = aim.value?.verdict;
  const toAim = (
    <a class="button" href="#aim">
      Go to Aim
    </a>
  );
  return (
    <>
      {verdict === 'fail' && (
        <Callout tone="fail" title="The aim check found a problem that would fail this." action={toAim} />
      )}
      {!verdict && (
        <Callout tone="info" title="The aim has not been checked. That takes a few seconds." action={toAim} />
      )}
      <Card title="Before you start">
        <ol class="how">
          <li>
            <b>Switch off keystone correction</b> on every projector, and focus it.
          </li>
          <li>
            <b>Let the sensors warm up.</b> Their depth drifts for the first half hour.
          </li>
          <li>
            <b>Cover mirrors and glossy screens,</b> and dim the lights.
          </li>
          <li>
            <b>Keep people and pets out</b> while the stripes show. You can watch, and cancel, from here.
          </li>
        </ol>
      </Card>
    </>
  );
}

function Report({ report }: { report: CalibrationReport }): VNode {
  const { verdict, projectors, problems, overlaps } = report;
  const [headline, text] = HEADLINES[verdict];
  const solved = projectors.filter(({ medianMm }) => medianMm !== null);
  const isBeside = ({ devices }: { devices: string[] }): boolean => solved.some(({ name }) => devices.includes(name));
  const failures = problems.filter(({ severity }) => severity === 'fail');
  const blamed = [
    ...new Set(failures.flatMap(({ devices }) => devices.flatMap((device) => unitOf(device)?.name ?? []))),
  ];
  const worstOverlap = overlaps.toSorted((a, b) => b.medianMm - a.medianMm)[0];
  return (
    <>
      <div class={`verdict ${verdict}`}>
        <Icon name={verdict} />
        <div>
          <h2>{headline}</h2>
          <p>
            {text} {verdict === 'fail' && overview().hasRig && 'The earlier calibration is still in use.'}
          </p>
          <a href="/report" target="_blank" rel="noopener">
            Open the report as a page to keep
          </a>
        </div>
        {solved.length > 0 && (
          <Figures
            figures={{
              'Worst projector': millimetres(worstMedianMm(report)),
              ...(worstOverlap && { 'Worst double image': millimetres(worstOverlap.medianMm) }),
            }}
          />
        )}
      </div>
      <Problems problems={problems.filter((problem) => !isBeside(problem))} />
      {blamed.length === 1 && overview().units.filter(({ connected }) => connected).length > 1 && (
        <div class="row">
          <Button onPress={() => calibrate(undefined, blamed[0])}>Calibrate without {titleOf(blamed[0])}</Button>
        </div>
      )}
      {solved.length > 0 && (
        <div class="tiles">
          {solved.map((projector) => (
            <ProjectorCard key={projector.name} projector={projector} problems={problems} />
          ))}
          {overlaps.length > 0 && (
            <Card title="Double image">
              <p class="subtitle">How far apart two projectors put the same content.</p>
              <ul class="list">
                {overlaps.map((overlap) => (
                  <li key={overlap.projectors.join()}>
                    <span>{overlap.projectors.map(titleOf).join(' and ')}</span>
                    <b>{millimetres(overlap.medianMm)}</b>
                  </li>
                ))}
              </ul>
            </Card>
          )}
        </div>
      )}
    </>
  );
}
