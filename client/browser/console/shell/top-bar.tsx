import type { VNode } from 'preact';
import { connection, overview, post } from '../state.js';
import { Button } from '../ui/button.js';
import { Icon, type IconName } from '../ui/icon.js';
import { sentenceCase } from '../words.js';

export const JOB_WORDS = {
  aim: 'Checking the aim',
  calibrate: 'Calibrating',
  check: 'Checking the projectors',
  scan: 'Scanning the room',
  import: 'Importing',
  plan: 'Planning',
  level: 'Levelling the room',
  rollback: 'Rolling back',
};

function activity(): [IconName, string] {
  const { job, game, hasRoom, hasRig, canShow } = overview();
  if (connection.value !== 'online') return ['fail', 'Not connected'];
  if (job) return ['stripes', JOB_WORDS[job.kind]];
  if (!hasRoom || !hasRig) return ['unit', 'Setting up'];
  if (!canShow) return ['warn', 'No projector is online'];
  if (game.tool) return ['grid', `Showing the ${game.tool.replaceAll('-', ' ')}`];
  if (game.state === 'stopped') return ['stop', 'Stopped'];
  const name = game.title ?? sentenceCase(game.experience);
  return game.state === 'paused' ? ['pause', `Paused: ${name}`] : ['play', `Playing ${name}`];
}

/** What the room is doing, and the one button that must never be far away. */
export function TopBar(): VNode {
  const { blackout } = overview().output;
  const [icon, words] = activity();
  return (
    <header class="top-bar">
      <p class={`activity ${icon}`} role="status">
        <Icon name={icon} />
        <span>{words}</span>
      </p>
      <span class="address">{location.host}</span>
      <Button icon="moon" needs="master" pressed={blackout} onPress={() => post('output', { blackout: !blackout })}>
        Blackout
      </Button>
    </header>
  );
}
