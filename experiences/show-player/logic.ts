// Plays a show.json. The master compiles this with the show, and look.ts as its view.
import {
  type Action,
  defineGame,
  type Game,
  type GameDefinition,
  type Settings,
  type ShaderInput,
  type ShowFile,
  type ShowLayer,
} from 'roomlight/game';
import { controlsOf } from './controls.js';

const FADE_SECONDS = 1;
/** A scene that is being edited stays for this long after the last edit. */
const HOLD_SECONDS = 300;
/** A hand that lands twice does not skip a scene. */
const LEAST_SCENE_SECONDS = 0.5;
/** As many as a game may have. */
const MOST_CONTROLS = 64;

export interface Programme {
  show: ShowFile;
  /** The inputs of each shader that it uses, by file. */
  shaders: Record<string, ShaderInput[]>;
  /** Asks for a scene, once for each id. */
  cue?: { id: string; scene: number };
}

/** One time that a scene is on. */
export interface Visit {
  number: number;
  scene: number;
  /** Null for one that is only being loaded. */
  start: number | null;
  fade: number;
}

const STATE = {
  scene: '',
  now: { number: 0, scene: 0, start: 0, fade: 0 } as Visit & { start: number },
  before: null as Visit | null,
  cue: '',
  heldUntil: 0,
  fired: {} as Record<string, number>,
};
const KINDS = {
  layer: { key: '', order: 0, layer: {} as ShowLayer, visit: {} as Visit },
  touch: { id: 0 },
};

export type ShowGame = GameDefinition<typeof STATE, typeof KINDS, never, Settings>;
type Playing = Game<typeof STATE, typeof KINDS, Settings>;

export function showGame({ show, shaders, cue }: Programme): ShowGame {
  const { title, summary, scenes } = show;
  const taken = new Set<string>();
  const controls = scenes.map(({ layers }) =>
    layers.map((layer) => {
      const name = unusedName(layer.name ?? layer.media.replace(/^.*\/|\.[^.]*$/g, ''), taken);
      return controlsOf(layer, name, shaders[layer.media] ?? null);
    }),
  );
  const indexOf = (name: string): number => scenes.findIndex((scene) => scene.name === name);
  const after = (scene: number): number => indexOf(scenes[scene].next ?? scenes[(scene + 1) % scenes.length].name);

  function go({ state, time }: Playing, scene: number, start = time): void {
    state.before = state.now;
    state.now = { number: state.now.number + 1, scene, start, fade: scenes[scene].fade ?? FADE_SECONDS };
    state.heldUntil = 0;
  }

  function advance(game: Playing): void {
    const { state, time } = game;
    if (!scenes[state.now.scene]) go(game, 0);
    if (cue && cue.id !== state.cue) {
      if (cue.scene !== state.now.scene) go(game, cue.scene);
      Object.assign(state, { cue: cue.id, heldUntil: time + HOLD_SECONDS });
    }
    const { scene, start } = state.now;
    const end = Math.max(start + (scenes[scene].seconds ?? Number.POSITIVE_INFINITY), state.heldUntil);
    if (time >= end) go(game, after(scene), time - end < 2 * game.dt ? end : time);
    if (state.before && (time >= state.now.start + state.now.fade || !scenes[state.before.scene])) state.before = null;
    state.scene = scenes[state.now.scene].name;
  }

  /** Keeps one entity for each layer of the scene that is leaving, the one that is on, and the one that is likely next. */
  function layOut(game: Playing): void {
    const { before, now, fired } = game.state;
    const hasNext = scenes.length > 1 || scenes[0].seconds !== undefined;
    const next = hasNext && { number: now.number + 1, scene: after(now.scene), start: null, fade: 0 };
    const stale = new Map(game.all('layer').map((entity) => [entity.data.key, entity]));
    for (const visit of [before, now, next].filter((each) => !!each)) {
      for (const [i, each] of controls[visit.scene].entries()) {
        const layer = each.apply(game.settings, fired);
        const key = JSON.stringify([visit.number, visit.scene, layer.name ?? i, layer.media, layer.on]);
        const entity = stale.get(key) ?? game.spawn('layer', { position: [0, 0, 0] });
        entity.data = { key, order: i, layer, visit: { ...visit } };
        stale.delete(key);
      }
    }
    for (const entity of stale.values()) game.remove(entity);
  }

  const events = controls.flat().flatMap((each) => Object.entries(each.events));
  const sceneActions: [string, Action<Playing>][] = [
    ['next', { label: 'Next scene', run: (game) => go(game, after(game.state.now.scene)) }],
    ...scenes.map(({ name }, i): [string, Action<Playing>] => [name, { label: name, run: (game) => go(game, i) }]),
  ];
  const eventActions = events.map(([name, label]): [string, Action<Playing>] => [
    name,
    { label, run: ({ state }) => Object.assign(state.fired, { [name]: (state.fired[name] ?? 0) + 1 }) },
  ]);
  const actions = [...(scenes.length > 1 ? sceneActions : []), ...eventActions].slice(0, MOST_CONTROLS);
  const settings = controls
    .flat()
    .flatMap((each) => Object.entries(each.settings))
    .sort(([, a], [, b]) => Number(b.type === 'file') - Number(a.type === 'file'))
    .slice(0, MOST_CONTROLS - actions.length);

  return defineGame({
    title,
    summary,
    state: STATE,
    kinds: KINDS,
    settings: Object.fromEntries(settings) as Settings,
    actions: Object.fromEntries(actions),
    start(game) {
      // A cue is for the run that was on when it was given.
      game.state.cue = cue?.id ?? '';
      advance(game);
      layOut(game);
    },
    tick(game) {
      advance(game);
      layOut(game);
    },
    onTouch(game, { id, phase, position }) {
      const mark =
        game.all('touch').find(({ data }) => data.id === id) ?? game.spawn('touch', { position }, { data: { id } });
      mark.position = position;
      // Even the briefest tap lasts long enough for a shader to see it.
      mark.lifetime = phase === 'up' ? Math.max(mark.age, 0.1) : null;
      const { scene, start } = game.state.now;
      if (phase !== 'down' || game.time < start + LEAST_SCENE_SECONDS) return;
      const { tags, surface, label } = game.room.whatIsAt(position);
      const targets = new Map(Object.entries(scenes[scene]?.touch ?? {}));
      const target = [...tags, surface, label, 'all'].map((word) => targets.get(word ?? '')).find(Boolean);
      if (target) go(game, indexOf(target));
    },
  });
}

function unusedName(wanted: string, taken: Set<string>): string {
  const stem = wanted.slice(0, 100);
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
  taken.add(name);
  return name;
}
