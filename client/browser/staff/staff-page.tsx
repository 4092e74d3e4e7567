import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { STAFF_WORDS } from '../../../shared/game/controls.js';
import type { Offer, StaffView } from '../../../shared/protocol/library.js';
import { ApiError, get, withQuery } from '../console/api.js';
import { Slider } from '../console/ui/fields.js';
import { Icon, type IconName } from '../console/ui/icon.js';
import { attempt, Notice, useErrorsUntil } from '../console/ui/notices.js';
import { percent } from '../console/words.js';
import { Actions, SettingFields, spelledOut, wordsOf } from '../controls/game-controls.js';

const POLL_MS = 1000;
const PATIENCE_MS = 8000;

const view = signal<StaffView | null>(null);
const isOnline = signal(true);
let loading = Promise.resolve();

async function load(): Promise<void> {
  try {
    view.value = await get<StaffView>('staff', { signal: AbortSignal.timeout(PATIENCE_MS) });
    isOnline.value = true;
  } catch (error) {
    // Its link has been replaced, and the master now answers with the page that says so.
    if (error instanceof ApiError && [401, 403].includes(error.status)) location.reload();
    isOnline.value = false;
  }
}

/** One at a time, so that an older answer never replaces a newer one. */
function refresh(): Promise<void> {
  loading = loading.then(load);
  return loading;
}

function post(path: string, body: object = {}): Promise<unknown> {
  return get(path, { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body) }).finally(refresh);
}

export async function followRoom(): Promise<never> {
  for (;;) {
    if (!document.hidden || !view.peek()) await refresh();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

const titleOf = ({ name, title }: Pick<Offer, 'name' | 'title'>): string => title ?? spelledOut(name);

export function StaffPage(): VNode {
  useErrorsUntil([isOnline.value, view.value?.state === 'busy']);
  if (!view.value) return <main>{!isOnline.value && <Note tone="fail">{STAFF_WORDS.offline}</Note>}</main>;
  const { state, offers, controls, output, isWarming, canShow } = view.value;
  const { declaration, experience } = controls;
  const words = wordsOf(declaration);
  const title = titleOf({ name: experience, title: declaration.title });
  const picture = offers.find(({ name }) => name === experience)?.picture;
  const isOn = state !== 'stopped';
  const send = (change: object): Promise<unknown> => post('controls', change);
  document.title = `${title} · Roomlight`;
  document.documentElement.lang = declaration.language ?? 'en';
  return (
    <main class={isOnline.value ? '' : 'offline'}>
      {!isOnline.value && <Note tone="fail">{words.offline}</Note>}
      {isOnline.value && isWarming && <Note tone="info">{words.warming}</Note>}
      {isOnline.value && isOn && !isWarming && !canShow && <Note tone="fail">{words.unseen}</Note>}
      {isOnline.value && output.blackout && <Note tone="info">{words.dark}</Note>}
      <div class="stack">
        <section class={`card stack now ${state}`}>
          <header style={picture && { '--picture': `url("${picture}")` }}>
            <p role="status" dir="auto">
              {words[state]}
            </p>
            <h1 dir="auto">{title}</h1>
          </header>
          <div class="pairs">
            <Press
              icon={isOn ? 'again' : 'play'}
              look={isOn ? '' : 'primary'}
              isOff={state === 'busy'}
              onPress={() => post('play')}
            >
              {isOn ? words.restart : words.start}
            </Press>
            <Press icon="stop" isOff={!isOn || state === 'busy'} onPress={() => post('stop')}>
              {words.stop}
            </Press>
          </div>
          <Actions controls={controls} send={send} isRunning={state === 'playing' || state === 'paused'} />
        </section>
        <section class="card output">
          <Slider
            label={words.volume}
            value={output.volume}
            range={[0, 1, 0.05]}
            format={percent}
            onChange={(volume) => post('output', { volume })}
          />
          <Press icon="moon" pressed={output.blackout} onPress={() => post('output', { blackout: !output.blackout })}>
            {words.blackout}
          </Press>
        </section>
        {Object.keys(declaration.settings).length > 0 && (
          <section class="card stack">
            <h2 dir="auto">{words.settings}</h2>
            <SettingFields
              key={experience}
              controls={controls}
              send={send}
              upload={(setting, file) => post(withQuery('controls/file', { setting, name: file.name }), file)}
            />
          </section>
        )}
      </div>
      <section class="stack">
        <h2 dir="auto">{words.games}</h2>
        <ul class="offers">
          {offers.map((offer) => (
            <li key={offer.name} lang={offer.language ?? 'en'}>
              <Press
                pressed={offer.name === experience}
                isOff={state === 'busy'}
                onPress={() =>
                  post('play', { experience: offer.name }).then(() => scrollTo({ top: 0, behavior: 'smooth' }))
                }
              >
                <img src={offer.picture} alt="" />
                <span dir="auto">{titleOf(offer)}</span>
              </Press>
            </li>
          ))}
        </ul>
      </section>
      <Notice />
    </main>
  );
}

function Note({ tone, children }: { tone: 'fail' | 'info'; children: string }): VNode {
  return (
    <div class={`callout ${tone}`} role="alert">
      <Icon name={tone} />
      <div dir="auto">{children}</div>
    </div>
  );
}

interface PressProps {
  onPress(): Promise<unknown>;
  children: ComponentChildren;
  icon?: IconName;
  look?: string;
  pressed?: boolean;
  isOff?: boolean;
}

function Press({ onPress, children, icon, look = '', pressed, isOff }: PressProps): VNode {
  const [isBusy, setBusy] = useState(false);
  const press = async (): Promise<void> => {
    if (isOff || isBusy) return;
    setBusy(true);
    await attempt(onPress);
    setBusy(false);
  };
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-pressed={pressed}
      aria-disabled={isOff || isBusy}
      onClick={press}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
