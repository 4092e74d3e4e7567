import { defineGame, type Vec3, vec } from 'roomlight/game';
import { decorateByGun, decorateByHand, showOrnaments } from './decorating.js';
import { moveInsects } from './insects.js';
import { kinds, type Stage, state, THEMES, type Theme } from './rules.js';

/** Left alone, the room shows one theme after another. */
const SHOWCASE_SECONDS = 30;
/** A change sweeps the whole room, so it must not be made to flash. */
const CHANGE_GAP_SECONDS = 1;

function changeTo(game: Stage, theme: Theme, from: Vec3): void {
  const { state, time } = game;
  if (theme === state.theme || time - state.changedAt < CHANGE_GAP_SECONDS) return;
  Object.assign(state, { theme, changedAt: time, changedFrom: [...from], playedAt: time });
  game.emit('change');
}

/** The room becomes another place. Players choose which, and decorate it by hand or gun. */
export default defineGame({
  state,
  kinds,

  start(game) {
    // First, so that the sign keeps clear of them.
    showOrnaments(game);
    const spot = game.room.findSignSpot();
    if (!spot) return;
    const { position, quaternion, radius } = game.spawn('switchboard', spot);
    THEMES.forEach((theme, i) => {
      const offset = vec.rotate([0.4 * radius * (i - (THEMES.length - 1) / 2), 0, 0], quaternion);
      game.spawn(
        'button',
        { position: vec.add(position, offset), quaternion, radius: 0.17 * radius },
        { data: { theme } },
      );
    });
  },

  tick(game) {
    const { state } = game;
    showOrnaments(game);
    moveInsects(game);
    if (game.time - state.playedAt < SHOWCASE_SECONDS && !game.controllers.some((pad) => pad.pressed('a'))) return;
    const next = THEMES[(THEMES.indexOf(state.theme) + 1) % THEMES.length];
    changeTo(game, next, game.all('switchboard')[0]?.position ?? state.changedFrom);
  },

  onTouch(game, touch) {
    game.state.playedAt = game.time;
    // Feet only walk here.
    if (touch.by === 'touch') decorateByHand(game, touch);
    else if (touch.phase === 'down') game.emit('ripple', touch.position);
  },

  onShot(game, shot) {
    game.state.playedAt = game.time;
    decorateByGun(game, shot);
  },

  onHit: {
    button: (game, { data, position }) => changeTo(game, data.theme, position),
    insect(game, insect) {
      game.state.squashed++;
      game.emit('squash', insect.position);
      game.remove(insect);
    },
  },
});
