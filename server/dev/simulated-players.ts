import { Bots } from '../../shared/game/bots.js';
import type { Touch } from '../../shared/game/definition.js';
import type { EntityState } from '../../shared/game/entity-state.js';
import type { GameInput } from '../../shared/game/input.js';
import { StandIn } from '../../shared/game/stand-in.js';
import { FreeSpace } from '../../shared/mapping/free-space.js';
import type { Venue } from '../../shared/mapping/game-room.js';
import type { Spot } from '../../shared/mapping/spot-query.js';
import { SpotFinder } from '../../shared/mapping/spots.js';
import { seededRandom } from '../../shared/math/random.js';
import { distance } from '../../shared/math/vec3.js';
import type { DevCommand, DevStatus } from '../../shared/protocol/dev.js';

/** Adults and children take turns. */
const HEAD_HEIGHTS_M = [1.62, 1.25];
const ELBOW_ROOM_M = 0.35;
const LANDING_SPEED = 1.5;
const THROW_SPEED = 10;
const STOMP_BELOW_M = 0.1;
/** Bots enter an empty room a moment after their time begins. */
const BOTS_BEGIN_SECONDS = 0.5;

export type PlayerCommand = Extract<DevCommand, { position: unknown }>;

/** The designer's own players, who do as the page says, or else the bots. */
export class SimulatedPlayers {
  private readonly space: FreeSpace;
  private readonly bodies: StandIn[] = [];
  private chosen = 0;
  private bots: Bots | null = null;
  private botTime = 0;
  private touches = 0;

  constructor(
    { room, rig }: Venue,
    private readonly botCount?: number,
  ) {
    this.space = new FreeSpace(room, rig);
    this.setOwn({ count: 1, chosen: 0 });
  }

  get own(): DevStatus['players'] {
    return { count: this.bodies.length, chosen: this.chosen };
  }

  /** A new player stands on free floor near the others. The bots make way for the designer's own. */
  setOwn({ count, chosen }: DevStatus['players']): GameInput[] {
    const { space, bodies } = this;
    const centre = space.grid.openCentre ?? [0, space.floorY, 0];
    bodies.splice(count);
    while (bodies.length < count) {
      const others = bodies.map(({ player }) => ({ position: player.position, radius: ELBOW_ROOM_M }));
      const score = ({ position }: Spot): number => -distance(position, centre);
      const query = { on: 'floor', radius: ELBOW_ROOM_M, lit: false, score } as const;
      const spot = others.length > 0 ? new SpotFinder(space).search(query, others, seededRandom(count)).spot : null;
      const [x, , z] = spot?.position ?? centre;
      const height = HEAD_HEIGHTS_M[bodies.length % HEAD_HEIGHTS_M.length];
      bodies.push(new StandIn(bodies.length + 1, [x, space.floorY + height, z], space));
    }
    this.chosen = Math.min(chosen, count - 1);
    return this.setBots(false);
  }

  get hasBots(): boolean {
    return this.bots !== null;
  }

  setBots(isOn: boolean): GameInput[] {
    const leaving = this.bots?.leave() ?? [];
    this.bots = isOn ? new Bots(this.space, seededRandom(++this.touches), this.botCount) : null;
    this.botTime = BOTS_BEGIN_SECONDS;
    return leaving;
  }

  step(entities: ReadonlyMap<number, EntityState>, wantsParticles: boolean, dt: number): GameInput[] {
    this.botTime += dt;
    // As in a real room, balls fly whether or not the game takes them.
    if (this.bots) return this.bots.step({ time: this.botTime, entities, wantsParticles, wantsBalls: true }, dt);
    for (const body of this.bodies) body.step(dt);
    const sensed = wantsParticles ? this.bodies : [];
    return [
      { type: 'players', players: this.bodies.map(({ player }) => player) },
      ...sensed.map(
        (body): GameInput => ({ type: 'particles', sensor: `own-${body.id}`, particles: body.particles() }),
      ),
    ];
  }

  obey(command: PlayerCommand): GameInput[] {
    const own = this.bodies[this.chosen];
    const { position } = command;
    if (command.do === 'shoot') return [{ type: 'shot', shot: { by: 'shot', position, player: own.id } }];
    if (command.do === 'throw')
      return [{ type: 'ball', ball: { by: 'ball', position, player: own.id, speed: THROW_SPEED } }];
    if (command.do === 'walk') {
      own.goTo(position);
      return [];
    }
    const { phase, normal } = command;
    if (phase === 'down') this.touches++;
    own.reaching = phase === 'up' ? null : position;
    const by = normal[1] > 0.7 && position[1] - this.space.floorY < STOMP_BELOW_M ? 'stomp' : 'touch';
    const speed = phase === 'down' ? LANDING_SPEED : 0;
    const touch: Touch = { id: this.touches, phase, by, position, normal, player: own.id, speed };
    return [{ type: 'touch', touch }];
  }
}
