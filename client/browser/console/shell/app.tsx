import { signal } from '@preact/signals';
import type { FunctionComponent, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { AimScreen } from '../screens/aim.js';
import { CalibrateScreen } from '../screens/calibrate.js';
import { CheckScreen } from '../screens/check.js';
import { ClipsScreen } from '../screens/clips.js';
import { ConnectScreen } from '../screens/connect.js';
import { LayoutScreen } from '../screens/layout.js';
import { LibraryScreen } from '../screens/library.js';
import { PlanScreen } from '../screens/plan.js';
import { PlayScreen } from '../screens/play.js';
import { ScheduleScreen } from '../screens/schedule.js';
import { ShowScreen } from '../screens/show.js';
import { SupportScreen } from '../screens/support.js';
import { TagScreen } from '../screens/tag.js';
import { connection, latest, overview } from '../state.js';
import { nextStep } from '../steps.js';
import { Dialog } from '../ui/dialog.js';
import { Notice, useErrorsUntil } from '../ui/notices.js';
import { sentenceCase } from '../words.js';
import { Banners, ConnectionBanner } from './banners.js';
import { Navigation, type ScreenId } from './navigation.js';
import { TopBar } from './top-bar.js';

const SCREENS: Record<ScreenId, FunctionComponent> = {
  connect: ConnectScreen,
  aim: AimScreen,
  calibrate: CalibrateScreen,
  check: CheckScreen,
  tag: TagScreen,
  play: PlayScreen,
  show: ShowScreen,
  layout: LayoutScreen,
  clips: ClipsScreen,
  plan: PlanScreen,
  schedule: ScheduleScreen,
  library: LibraryScreen,
  support: SupportScreen,
};

const isScreen = (id: string): id is ScreenId => Object.hasOwn(SCREENS, id);
const hash = signal(location.hash.slice(1));
addEventListener('hashchange', () => {
  hash.value = location.hash.slice(1);
});

export function App(): VNode {
  if (latest.value) return <Console />;
  return (
    <main class="starting">
      <h1 class="brand">
        Room<span>light</span>
      </h1>
      {connection.value === 'connecting' ? <p role="status">Connecting to the master</p> : <ConnectionBanner />}
    </main>
  );
}

function Console(): VNode {
  const id = isScreen(hash.value) ? hash.value : nextStep();
  const Current = SCREENS[id];
  const main = useRef<HTMLElement>(null);
  const { job, units, modelRevision, game } = overview();
  const health = units.map(({ name, connected, faults }) => [name, connected, faults.length]);
  useErrorsUntil([id, connection.value, job?.kind, health, modelRevision, game.state]);
  useLayoutEffect(() => {
    // The first screen is the next step, and stays when that step is done.
    if (isScreen(location.hash.slice(1))) return;
    history.replaceState(null, '', `#${id}`);
    hash.value = id;
  });
  useEffect(() => {
    document.title = `${sentenceCase(id)} · Roomlight`;
    main.current?.scrollTo(0, 0);
    if (document.hasFocus() && !main.current?.contains(document.activeElement))
      main.current?.querySelector('h1')?.focus();
  }, [id]);
  return (
    <div class={`app ${connection.value}`}>
      <Navigation current={id} />
      <TopBar />
      <Banners screen={id} />
      <main ref={main}>
        <Current />
      </main>
      <Dialog />
      <Notice />
    </div>
  );
}
