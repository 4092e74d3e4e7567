import type { VNode } from 'preact';
import type { Overview } from '../../../../shared/protocol/overview.js';
import type { Problem } from '../../../../shared/rig/report.js';
import { RecordingBanner } from '../clips/recording-banner.js';
import { calibrate, rescan, runJob } from '../jobs.js';
import { connection, overview, post, reports, titleOf, unitOf } from '../state.js';
import { outOfAction } from '../troubles.js';
import { Button, DismissButton } from '../ui/button.js';
import { Callout, ProblemCallout } from '../ui/parts.js';
import { counted, timeLeft } from '../words.js';
import type { ScreenId } from './navigation.js';
import { JOB_WORDS } from './top-bar.js';

const ALERTS_SHOWN = 2;
/** Alerts that no one button mends. */
const TOLD = [
  'displays-swapped',
  'device-missing',
  'file-damaged',
  'game-restarted',
  'site-damaged',
  'unit-mended',
  'not-saved',
  'surface-unknown',
];

/** What matters on every screen: a lost master, a job under way, and whatever needs mending. */
export function Banners({ screen }: { screen: ScreenId }): VNode {
  const { job, alerts, error, recovery, output, units } = overview();
  const hasCards = units.some(({ projectors }) => projectors.some(({ card }) => card));
  const isOnline = connection.value === 'online';
  const isInReport = reports.value.failed?.problems.some(({ message }) => message === error);
  const idle = screen === 'connect' ? [] : [...new Set(outOfAction().map(({ name }) => titleOf(name)))];
  // Faults of devices are on their units' cards.
  const shown = job
    ? []
    : alerts.filter(({ code }) => code in MENDS || TOLD.includes(code) || code.startsWith('pjlink-'));
  const isAlert = shown.some(({ message }) => message === error);
  return (
    <section class="banners" aria-label="Alerts">
      {isOnline && job && <JobBar {...job} />}
      {isOnline && <RecordingBanner />}
      <div class="stack" role="alert">
        {!isOnline && <ConnectionBanner />}
        {isOnline && error && !isInReport && !isAlert && (
          <Callout tone="fail" title={error} action={<DismissButton what="error" />} />
        )}
        {isOnline && recovery && <Callout tone="info" title={recovery} action={<DismissButton what="error" />} />}
        {isOnline &&
          shown
            .slice(0, ALERTS_SHOWN)
            .map((alert) => (
              <ProblemCallout
                key={alert.code + alert.devices + alert.message}
                problem={alert}
                action={MENDS[alert.code]?.(alert)}
              />
            ))}
        {isOnline && shown.length > ALERTS_SHOWN && (
          <Callout
            tone="warn"
            title={`${counted(shown.length - ALERTS_SHOWN, 'more alert')}. “roomlight status” lists them all.`}
            action={
              shown.slice(ALERTS_SHOWN).some(({ code }) => MENDS[code] === recalibrate) ? (
                <Button onPress={() => calibrate()}>Calibrate all units</Button>
              ) : undefined
            }
          />
        )}
        {isOnline && idle.length > 0 && (
          <Callout
            tone="warn"
            title={`Offline or not working: ${idle.join(', ')}.`}
            action={
              <a class="button" href="#connect">
                See why
              </a>
            }
          />
        )}
        {isOnline && hasCards && screen !== 'connect' && (
          <Callout
            tone="info"
            title="A name or a focus grid is still on the wall."
            action={<Button onPress={() => post('units/show', { card: null })}>Take it down</Button>}
          />
        )}
        {isOnline && output.blackout && <Callout tone="info" title="Blackout is on: games give no light or sound." />}
      </div>
    </section>
  );
}

function recalibrate({ code, devices: [device] }: Problem): VNode {
  const unit = unitOf(device)?.name ?? device;
  return (
    <Button look="primary" icon="again" onPress={() => calibrate(unit)}>
      {code === 'not-calibrated' ? 'Calibrate' : 'Recalibrate'} {titleOf(unit)}
    </Button>
  );
}

const rescanButton = (): VNode => (
  <Button look="primary" icon="again" onPress={rescan}>
    Rescan the room
  </Button>
);

const MENDS: Record<string, (alert: Problem) => VNode> = {
  'unit-bumped': recalibrate,
  'display-changed': recalibrate,
  'projector-shifted': recalibrate,
  'not-calibrated': recalibrate,
  'projector-dark': () => <Button onPress={() => runJob('self-check')}>Check again</Button>,
  'schedule-failed': () => (
    <a class="button" href="#schedule">
      See the schedule
    </a>
  ),
  'furniture-moved': rescanButton,
  'room-mismatch': () => (
    <div class="row">
      <Button onPress={() => post(overview().undo === 'the import' ? 'room/undo' : 'rollback')}>Undo the import</Button>
      {rescanButton()}
    </div>
  ),
  'game-failed': () => (
    <a class="button" href="#play">
      Choose a game
    </a>
  ),
};

function JobBar({ kind, message, fraction, secondsLeft }: NonNullable<Overview['job']>): VNode {
  return (
    <div class="job">
      <div>
        <p>
          <b>{JOB_WORDS[kind]}</b>
          <span>{message}</span>
          <span class="left">{timeLeft(secondsLeft)}</span>
        </p>
        <progress aria-label={JOB_WORDS[kind]} max={1} value={fraction} />
      </div>
      <Button icon="close" needs="master" onPress={() => post('cancel')}>
        Cancel
      </Button>
    </div>
  );
}

export function ConnectionBanner(): VNode {
  if (connection.value === 'signed-out') {
    const signIn = (
      <a class="button primary" href="/sign-in">
        Sign in
      </a>
    );
    return (
      <Callout tone="fail" title="This console is signed out." action={signIn}>
        Its link was replaced. “roomlight link” on the master’s computer shows the new one.
      </Callout>
    );
  }
  return (
    <Callout tone="fail" title="The master does not answer." action={<span class="spinner" />}>
      Check that it is running and that this device is on the room’s network. The console reconnects by itself.
    </Callout>
  );
}
