import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ClipName, clipNameIn } from '../clips/clip-name.js';
import { ClipPlayer } from '../clips/clip-player.js';
import { useAnswer } from '../hooks.js';
import { overview, post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Callout, Card, Empty, Screen } from '../ui/parts.js';

interface Listing {
  clips: { name: string; seconds: number }[];
  problems: string[];
}

function record(): void {
  ask({
    title: 'Record a clip',
    body: <ClipName label="Name of the new clip" />,
    action: 'Start recording',
    onConfirm: (fields) => post('clips/record', { name: clipNameIn(fields) }),
  });
}

function rename(name: string, onRenamed: (to: string) => void): void {
  ask({
    title: `Rename ${name}`,
    body: <ClipName label="New name" name={name} />,
    action: 'Rename',
    async onConfirm(fields) {
      await post('clips/rename', { name, to: clipNameIn(fields) });
      onRenamed(clipNameIn(fields));
    },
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
  const { clips = [], problems = [] } = answer ?? {};
  const recorded = overview().clips.recording?.name;
  const [wanted, choose] = useState('');
  const chosen = clips.find(({ name }) => name === wanted) ?? clips[0];
  // It shows once it is saved.
  useEffect(() => void (recorded && choose(recorded)), [recorded]);
  return (
    <Screen
      fills={Boolean(chosen)}
      title="Motion clips"
      lead="Record a player’s movement, then trim, retime and mirror it for a game."
      actions={
        <Button icon="record" look="primary" needs="master" disabled={Boolean(recorded)} onPress={record}>
          Record
        </Button>
      }
    >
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
                      icon="pencil"
                      look="quiet"
                      needs="master"
                      label={`Rename ${name}`}
                      onPress={() => rename(name, choose)}
                    />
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
