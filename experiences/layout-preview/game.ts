import { defineGame } from 'roomlight/game';

/** Shows the site's layout where it will be, as coloured boxes. */
export default defineGame({
  state: {},
  kinds: { box: { name: '', size: [0, 0, 0], look: 'see' as 'reach' | 'see' | 'invalid' } },

  start(game) {
    for (const { name, position, quaternion, size, need, valid } of game.room.layout ?? []) {
      if (position)
        game.spawn('box', { position, quaternion }, { data: { name, size, look: valid ? need : 'invalid' } });
    }
  },
});
