import type { VNode } from 'preact';
import type { Output } from '../../../../shared/protocol/messages.js';
import { withQuery } from '../api.js';
import { useAnswer } from '../hooks.js';
import { model, overview, post } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Check, Field, Slider } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { Callout, Card, Empty, Screen } from '../ui/parts.js';
import { percent, sentenceCase } from '../words.js';

const TITLE = 'Play';
const STATE_WORDS = { playing: 'Now playing', paused: 'Paused', stopped: 'Stopped' };

const play = (experience: string): Promise<unknown> => post('play', { experience });
const setOutput = (change: Partial<Output>): Promise<unknown> => post('output', change);

function playFolder(): void {
  ask({
    title: 'Play your own experience',
    body: (
      <Field label="Its folder on the master’s computer">
        <input name="folder" required autocomplete="off" autocapitalize="off" spellcheck={false} />
      </Field>
    ),
    action: 'Play',
    onConfirm: (fields) => play(String(fields.get('folder')).trim()),
  });
}

export function PlayScreen(): VNode {
  const { hasRoom, stepsDone, game } = overview();
  const { answer } = useAnswer<{ experiences: string[]; summaries: Record<string, string> }>('experiences');
  if (!hasRoom)
    return (
      <Screen title={TITLE} lead="Games fit themselves to the room that calibration finds.">
        <Empty icon="play" title="There is no room to play in yet" text="Connect, aim and calibrate the units first.">
          <NextLink to="connect">Start the set-up</NextLink>
        </Empty>
      </Screen>
    );
  const toTags = (
    <a class="button" href="#tag">
      Tag the room
    </a>
  );
  return (
    <Screen
      title={TITLE}
      lead="Choose an experience. It fits itself to this room, and the master resumes it after a restart."
    >
      {!stepsDone.includes('tag') && model.value.room?.tags.length === 0 && (
        <Callout tone="info" title="Players hit and stomp. Mark anything fragile first." action={toTags} />
      )}
      <div class="split flowing">
        <div class="stack">
          <NowPlaying />
          <Card
            title="Experiences"
            aside={
              <Button icon="plus" look="quiet" onPress={playFolder}>
                Your own
              </Button>
            }
          >
            <ul class="list games">
              {answer?.experiences.map((name) => {
                const isOn = name === game.experience && game.state !== 'stopped';
                return (
                  <li key={name}>
                    <i style={{ backgroundImage: `url("/api/${withQuery('experiences/picture', { name })}")` }} />
                    <span>
                      {sentenceCase(name)}
                      <small>{answer.summaries[name]}</small>
                    </span>
                    <Button
                      icon={isOn ? 'again' : 'play'}
                      label={`${isOn ? 'Restart' : 'Play'} ${sentenceCase(name)}`}
                      onPress={() => play(name)}
                    >
                      {isOn ? 'Restart' : 'Play'}
                    </Button>
                  </li>
                );
              })}
            </ul>
          </Card>
        </div>
        <div class="side">
          <LightAndSound />
          <Phones />
        </div>
      </div>
    </Screen>
  );
}

function NowPlaying(): VNode {
  const { experience, state, tool } = overview().game;
  const isRunning = state !== 'stopped' && !tool;
  const go = (): Promise<unknown> => (isRunning ? post('pause', { on: state === 'playing' }) : post('play'));
  const isPlaying = isRunning && state === 'playing';
  return (
    <div class={`now-playing ${isPlaying ? 'on' : ''}`}>
      <Icon name={isPlaying ? 'play' : isRunning ? 'pause' : 'stop'} />
      <div>
        <p>{tool ? `Waiting for the ${tool.replaceAll('-', ' ')}` : STATE_WORDS[state]}</p>
        <h2>{sentenceCase(experience)}</h2>
      </div>
      <div class="row">
        <Button icon={isPlaying ? 'pause' : 'play'} look={isPlaying ? undefined : 'primary'} onPress={go}>
          {isPlaying ? 'Pause' : isRunning ? 'Resume' : 'Start'}
        </Button>
        <Button icon="stop" disabled={state === 'stopped' && !tool} onPress={() => post('stop')}>
          Stop
        </Button>
      </div>
    </div>
  );
}

function LightAndSound(): VNode {
  const { output } = overview();
  return (
    <Card title="Light and sound">
      <div>
        <Slider
          label="Brightness"
          value={output.brightness}
          range={[0, 1, 0.05]}
          format={percent}
          onChange={(brightness) => setOutput({ brightness })}
        />
        <Slider
          label="Volume"
          value={output.volume}
          range={[0, 1, 0.05]}
          format={percent}
          onChange={(volume) => setOutput({ volume })}
        />
      </div>
      <Check
        label="Keep light out of faces"
        checked={output.maskFaces}
        onChange={(maskFaces) => setOutput({ maskFaces })}
      />
    </Card>
  );
}

function Phones(): VNode {
  const { answer } = useAnswer<{ isOnNetwork: boolean; playerQrSvg: string }>('access');
  const renew = (): void =>
    ask({
      title: 'Replace the players’ code?',
      body: <p>Every phone that has used the present one is cut off, and must scan again.</p>,
      action: 'Replace',
      isDangerous: true,
      onConfirm: () => post('access/renew', { role: 'player' }),
    });
  return (
    <Card title="A phone as a controller">
      {answer?.isOnNetwork ? (
        <div class="qr">
          <img
            src={`data:image/svg+xml,${encodeURIComponent(answer.playerQrSvg)}`}
            alt="QR code of the players’ link"
          />
          <p class="muted">Scan it on the room’s network. It gives a controller, and no cameras or settings.</p>
        </div>
      ) : (
        <p class="muted">
          Phones cannot reach this master. Start it with <code>--host 0.0.0.0</code>, and their QR code appears here.
        </p>
      )}
      <div class="pairs">
        <a class="button" href="/app/controller.html" target="_blank" rel="noopener">
          Open here
        </a>
        {answer?.isOnNetwork && (
          <Button needs="master" onPress={renew}>
            New code
          </Button>
        )}
      </div>
    </Card>
  );
}
