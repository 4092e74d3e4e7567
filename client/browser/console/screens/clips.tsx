import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get } from '../api.js';
import { ClipPlayer } from '../clips/clip-player.js';
import { useAnswer, useRepeat } from '../hooks.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Callout, Card, Empty, Screen } from '../ui/parts.js';

type Recording = { name: string; seconds: number; frames: number } | null;

interface Listing {
  clips: { name: string; seconds: number }[];
  problems: string[];
  recording: Recording;
}

const RECORDING_POLL_MS = 200;

function record(): void {
  ask({
    title: 'Record a clip',
    body: (
      <Field label="Name of the new clip">
        <input name="name" required maxLength={60} autocomplete="off" />
      </Field>
    ),
    action: 'Start recording',
    onConfirm: (fields) => post('clips/record', { name: String(fields.get('name')).trim() }),
  });
}

function remove(name: string): void {
  ask({
    title: `Delete ${name}?`,
    body: <p>This cannot be undone.</p>,
    action: 'Delete',
    isDangerous: true,
    onConfirm: () => post('clips/delete', { name }),
  });
}

export function ClipsScreen(): VNode {
  const { answer, error } = useAnswer<Listing>('clips');
  const { clips = [], problems = [], recording = null } = answer ?? {};
  const [wanted, choose] = useState('');
  const chosen = clips.find(({ name }) => name === wanted) ?? clips[0];
  const finish = (): Promise<void> => post('clips/stop').then(() => choose(recording?.name ?? ''));
  return (
    <Screen
      fills={Boolean(chosen)}
      title="Motion clips"
      lead="Record a player’s movement, then trim, retime and mirror it for a game."
      actions={
        <Button
          icon={recording ? 'stop' : 'record'}
          look="primary"
          needs="master"
          onPress={recording ? finish : record}
        >
          {recording ? 'Finish' : 'Record'}
        </Button>
      }
    >
      {recording && <Recorded {...recording} />}
      {[...problems, ...(error ? [error] : [])].map((problem) => (
        <Callout key={problem} tone="warn" title={problem} />
      ))}
      {answer && !chosen && (
        <Empty
          icon="figure"
          title="There are no clips yet"
          text="Stand where a sensor sees all of you, and press Record."
        />
      )}
      {chosen && (
        <div class="split">
          <ClipPlayer key={chosen.name} name={chosen.name} onSaved={choose} />
          <div class="side">
            <Card title="Clips">
              <ul class="choices">
                {clips.map(({ name, seconds }) => (
                  <li key={name}>
                    <button type="button" aria-pressed={name === chosen.name} onClick={() => choose(name)}>
                      <span>
                        {name}
                        <small>{seconds.toFixed(1)} s</small>
                      </span>
                    </button>
                    <Button
                      icon="bin"
                      look="quiet"
                      needs="master"
                      label={`Delete ${name}`}
                      onPress={() => remove(name)}
                    />
                  </li>
                ))}
              </ul>
            </Card>
          </div>
        </div>
      )}
    </Screen>
  );
}

function Recorded(first: NonNullable<Recording>): VNode {
  const [{ name, seconds, frames }, setProgress] = useState(first);
  useRepeat(RECORDING_POLL_MS, async () =>
    setProgress((await get<{ recording: Recording }>('clips/recording')).recording ?? first),
  );
  return (
    <Callout tone={frames > 0 ? 'info' : 'warn'} title={`Recording ${name}`} action={<span class="spinner" />}>
      {seconds.toFixed(1)} s{frames === 0 && ', but nobody is tracked'}
    </Callout>
  );
}
