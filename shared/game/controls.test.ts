import { expect, test } from 'vitest';
import { defineGame } from './define-game.js';
import { GameRuntime } from './runtime.js';
import { sampleVenue, testGame } from './testing.js';

const race = defineGame({
  state: { changed: [] },
  kinds: {},
  settings: {
    level: { type: 'choice', options: ['easy', 'hard'] },
    minutes: { type: 'number', min: 1, max: 10, step: 0.1, default: 2 },
    motto: { type: 'text', maxLength: 5 },
    music: { type: 'boolean', default: true },
  },
  saved: { rounds: 0, bestTime: Number.POSITIVE_INFINITY, log: '' },
  actions: {
    start: ({ saved }) => saved.rounds++,
    hoard: { label: 'Hoard', run: ({ saved }) => (saved.log += 'ü'.repeat(100_000)) },
  },
  onSetting: ({ state }, name) => state.changed.push(name),
});

test('a test sets settings and runs actions as staff do', () => {
  const { game, setSettings, act } = testGame(race, { settings: { level: 'hard' }, saved: { rounds: 4 } });
  setSettings({ minutes: 3.33, music: true });
  act('start');
  expect(game.settings).toEqual({ level: 'hard', minutes: 3.3, motto: '', music: true });
  expect([game.state.changed, game.saved.rounds]).toEqual([['minutes'], 5]);
  expect(() => setSettings({ level: 'easy', minutes: 11 })).toThrow(
    '"minutes" must be a number from 1 up to 10, not 11.',
  );
  expect(() => setSettings({ motto: 'Onwards' })).toThrow('up to 5 characters');
  expect(() => setSettings({ constructor: 1 })).toThrow('There is no setting "constructor". Choose from: level,');
  expect(game.settings.level).toBe('hard');
});

test('what another version kept is fitted to this one, and none of it is lost', () => {
  const kept = { settings: { level: 'medium', minutes: 5, gone: 1 }, saved: { bestTime: null, medals: [1] } };
  const game = new GameRuntime(race, { ...sampleVenue('living-room'), seed: 1 }, { kept });
  expect(game.settings).toMatchObject({ level: 'easy', minutes: 5 });
  expect(game.saved).toEqual({ rounds: 0, bestTime: Number.POSITIVE_INFINITY, log: '', medals: [1] });
});

test('saved data that is too large or not plain stops the game, by name', () => {
  const { act } = testGame(race);
  act('hoard');
  expect(() => act('hoard')).toThrow('saved has grown past 256 kB');
  const { game, advance } = testGame(race);
  game.saved.rounds = new Map([[1, 2]]);
  expect(() => advance(0.1)).toThrow('saved.rounds is a Map');
});

test.each([
  [{ settings: { a: { type: 'colour' } } }, 'settings.a needs a type'],
  [{ settings: { a: { type: 'choice', options: [] } } }, 'settings.a.options must be a list'],
  [{ settings: { a: { type: 'choice', options: ['x'], default: 'y' } } }, 'settings.a.default must be one of x'],
  [{ settings: { a: { type: 'number', min: 3, max: 2 } } }, 'settings.a.min is above its max'],
  [{ settings: { a: { type: 'number', maximum: 2 } } }, 'settings.a has no "maximum"'],
  [{ actions: { go: { label: 'Go' } } }, 'actions.go must be a function'],
  [{ actions: { go: { async run() {} } } }, 'actions.go.run is async'],
  [{ words: { begin: 'Los' } }, 'words has no "begin"'],
  [{ language: 'German, please' }, 'language must be a tag'],
  [{ language: 'de-ab-cd-ef' }, 'language must be a tag'],
  [{ saved: 3 }, 'saved must be an object'],
])('%j is refused', (fields, message) => {
  expect(() => defineGame({ state: {}, kinds: {}, ...fields })).toThrow(message);
});
