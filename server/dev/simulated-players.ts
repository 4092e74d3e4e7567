import { Bots } from '../../shared/game/bots.js';
import type { Touch } from '../../shared/game/definition.js';
import type { EntityState } from '../../shared/game/entity-state.js';
import type { GameInput } from '../../shared/game/input.js';
import { StandIn } from '../../shared/game/stand-in.js';
import { FreeSpace } from '../../shared/mapping/free-space.js';
import type { Venue } from '../../shared/mapping/game-room.js';
import { seededRandom } from '../../shared/math/random.js';
import type { DevCommand } from '../../shared/protocol/dev.js';

const HEAD_HEIGHT_M = 1.62;
const LANDING_SPEED = 1.5;
const THROW_SPEED = 10;
const STOMP_BELOW_M = 0.1;
/** Bots enter an empty room a moment after their time begins. */
const BOTS_BEGIN_SECONDS = 0.5;

export type PlayerCommand = Extract<DevCommand, { position: unknown }>;

/** The designer's own player, who does as the page says, or else the bots. */
export class SimulatedPlayers {
  private readonly space: FreeSpace;
  private readonly own: StandIn;
  private bots: Bots | null = null;
  private botTime = 0;
  private touches = 0;

  constructor(
    { room, rig }: Venue,
    private readonly botCount?: number,
  ) {
    this.space = new FreeSpace(room, rig);
    const [x, , z] = this.space.grid.openCentre ?? [0, 0, 0];
    this.own = new StandIn(1, [x, this.space.floorY + HEAD_HEIGHT_M, z], this.space);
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
    this.own.step(dt);
    const players: GameInput = { type: 'players', players: [this.own.player] };
    return wantsParticles
      ? [players, { type: 'particles', sensor: 'own', particles: this.own.particles() }]
      : [players];
  }

  obey(command: PlayerCommand): GameInput[] {
    const { own } = this;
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
