import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ControlsReport, Offer } from '../../../../shared/protocol/library.js';
import type { Output } from '../../../../shared/protocol/messages.js';
import { Actions, SettingFields } from '../../controls/game-controls.js';
import { get, withQuery } from '../api.js';
import { useAnswer, useRepeat } from '../hooks.js';
import { LinkCard } from '../library/link-card.js';
import { model, overview, post } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Check, Field, Slider } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { Callout, Card, Empty, Screen } from '../ui/parts.js';
import { percent, sentenceCase } from '../words.js';

const TITLE = 'Play';
const CONTROLS_POLL_MS = 1000;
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
  const { answer } = useAnswer<{ offers: Offer[] }>('experiences');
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
          <GameControls />
          <Card
            title="Experiences"
            aside={
              <Button icon="plus" look="quiet" onPress={playFolder}>
                Your own
              </Button>
            }
          >
            <ul class="list games">
              {answer?.offers.map(({ name, title = sentenceCase(name), summary, picture }) => {
                const isOn = name === game.experience && game.state !== 'stopped';
                return (
                  <li key={name}>
                    <i style={{ backgroundImage: `url("${picture}")` }} />
                    <span>
                      {title}
                      <small>{summary}</small>
                    </span>
                    <Button
                      icon={isOn ? 'again' : 'play'}
                      label={`${isOn ? 'Restart' : 'Play'} ${title}`}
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
          <LinkCard holder="player" />
        </div>
      </div>
    </Screen>
  );
}

function NowPlaying(): VNode {
  const { game, canShow } = overview();
  const { experience, title, state, tool } = game;
  const isRunning = state !== 'stopped' && !tool;
  const go = (): Promise<unknown> => (isRunning ? post('pause', { on: state === 'playing' }) : post('play'));
  const isPlaying = isRunning && state === 'playing';
  const words = isPlaying && !canShow ? 'Waiting for a calibrated projector' : STATE_WORDS[state];
  return (
    <div class={`now-playing ${isPlaying && canShow ? 'on' : ''}`}>
      <Icon name={isPlaying ? 'play' : isRunning ? 'pause' : 'stop'} />
      <div>
        <p>{tool ? `Waiting for the ${tool.replaceAll('-', ' ')}` : words}</p>
        <h2>{title ?? sentenceCase(experience)}</h2>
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
          label="Evenness"
          value={output.evenness}
          range={[0, 1, 0.05]}
          format={percent}
          onChange={(evenness) => setOutput({ evenness })}
        />
        <Slider
          label="Volume"
          value={output.volume}
          range={[0, 1, 0.05]}
          format={percent}
          onChange={(volume) => setOutput({ volume })}
        />
      </div>
      <p class="subtitle">
        Less evenness gives a brighter picture. More of it hides the colours of the walls and the floor.
      </p>
      <Check
        label="Keep light out of faces"
        checked={output.maskFaces}
        onChange={(maskFaces) => setOutput({ maskFaces })}
      />
    </Card>
  );
}

function GameControls(): VNode | null {
  const { game } = overview();
  // The schedule and cues change these too, and make no revision.
  const [controls, setControls] = useState<ControlsReport | null>(null);
  useRepeat(CONTROLS_POLL_MS, async () => setControls(await get('controls')));
  const send = async (body: object, path = 'controls'): Promise<void> => setControls(await post(path, body));
  if (controls?.experience !== game.experience || controls.actions.length + Object.keys(controls.settings).length === 0)
    return null;
  return (
    <Card title="Its controls">
      <Actions controls={controls} send={send} isRunning={game.state !== 'stopped' && !game.tool} />
      <SettingFields
        key={controls.experience}
        controls={controls}
        send={send}
        upload={(setting, file) => send(file, withQuery('controls/file', { setting, name: file.name }))}
      />
    </Card>
  );
}
