import type { Vec3 } from 'roomlight/game';
import { type Frame, onSurface, type ViewRoom } from 'roomlight/view';
import {
  AdditiveBlending,
  Color,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  OctahedronGeometry,
  Quaternion,
  RingGeometry,
  Vector3,
} from 'three';
import type { Theme } from './rules.js';

const DROPS = 220;
/** Each drop takes these in turn, so that no pattern shows. */
const LANDINGS_PER_DROP = 5;
const FALL_M = 2.1;
/** A drop this near the eye would cover a whole wall. */
const CLEAR_OF_EYE_M = 0.8;
const UP = new Vector3(0, 1, 0);

/** `speed` is downwards. `splash` is the radius of the mark where it lands, or where it rises from. */
const WEATHERS: Record<Theme, { color: string; size: Vec3; speed: number; drift: number; splash: number }> = {
  rainforest: { color: '#cfeeff', size: [0.005, 0.13, 0.005], speed: 3.2, drift: 0, splash: 0.11 },
  volcano: { color: '#ffb030', size: [0.011, 0.016, 0.011], speed: -0.4, drift: 0.12, splash: 0 },
  reef: { color: '#c8f6ff', size: [0.013, 0.013, 0.013], speed: -0.3, drift: 0.04, splash: 0 },
  winter: { color: '#ffffff', size: [0.014, 0.014, 0.014], speed: 0.35, drift: 0.14, splash: 0.025 },
};

interface Landing {
  position: Vector3;
  quaternion: Quaternion;
  /** How far above it the air is clear. */
  headroom: number;
}

/** Where drops from above meet the real room: on the sofa, and not on the floor beneath it. */
function findLandings(room: ViewRoom, random: () => number): Landing[] {
  const { min, max } = room.bounds;
  const floorY = room.surfaces.find(({ label }) => label === 'floor')?.centre[1] ?? min[1];
  const landings: Landing[] = [];
  for (let tries = 0; tries < 2 * DROPS * LANDINGS_PER_DROP && landings.length < DROPS * LANDINGS_PER_DROP; tries++) {
    const [x, z] = [0, 2].map((axis) => min[axis] + (max[axis] - min[axis]) * random());
    const hit = room.raycast([x, floorY + FALL_M, z], [0, -1, 0]);
    if (hit)
      landings.push({
        position: new Vector3(...hit.position),
        quaternion: new Quaternion().setFromUnitVectors(UP, new Vector3(...hit.normal)),
        headroom: hit.distance,
      });
  }
  return landings;
}

/** Rain and snow that land on the furniture, and embers and bubbles that rise from it. All follow from the time alone. */
export class Weather extends Group {
  private readonly drops = new InstancedMesh(
    new OctahedronGeometry(1, 1),
    new MeshBasicMaterial({ transparent: true, opacity: 0.8 }),
    DROPS,
  );
  private readonly splashes = onSurface(
    new InstancedMesh(
      new RingGeometry(0.72, 1, 14).rotateX(-Math.PI / 2),
      new MeshBasicMaterial({ blending: AdditiveBlending }),
      DROPS,
    ),
  );
  private readonly landings: Landing[];
  private readonly scratch = { matrix: new Matrix4(), at: new Vector3(), size: new Vector3(), color: new Color() };

  constructor(room: ViewRoom, random: () => number) {
    super();
    this.landings = findLandings(room, random);
    this.drops.frustumCulled = this.splashes.frustumCulled = false;
    this.visible = this.landings.length > 0;
    this.add(this.drops, this.splashes);
  }

  show(theme: Theme, { time, eye }: Pick<Frame, 'time' | 'eye'>): void {
    const { drops, splashes, landings } = this;
    const { matrix, at, size, color } = this.scratch;
    const weather = WEATHERS[theme];
    drops.material.color.set(weather.color);
    splashes.material.color.set(weather.color);
    splashes.visible = weather.splash > 0;
    for (let i = 0; i < DROPS && this.visible; i++) {
      const falls = (Math.abs(weather.speed) * time) / FALL_M + i / DROPS;
      const [share, landingOf] = [
        falls % 1,
        (fall: number): Landing => landings[(i + DROPS * (fall % LANDINGS_PER_DROP)) % landings.length],
      ];
      const [next, last] = [landingOf(Math.floor(falls) + 1), landingOf(Math.floor(falls))];
      const height = FALL_M * (weather.speed > 0 ? 1 - share : share);
      const sway = weather.drift * Math.min(1, height);
      at.set(sway * Math.sin(time + i), height, sway * Math.cos(0.7 * time + i)).add(next.position);
      const isShown = height < next.headroom && at.distanceTo(eye) > CLEAR_OF_EYE_M;
      drops.setMatrixAt(
        i,
        matrix
          .makeScale(...weather.size)
          .scale(size.setScalar(Number(isShown)))
          .setPosition(at),
      );
      splashes.setMatrixAt(
        i,
        matrix.compose(
          last.position,
          last.quaternion,
          size.setScalar(weather.splash * (0.15 + 0.85 * Math.sqrt(share))),
        ),
      );
      splashes.setColorAt(i, color.setScalar(0.7 * (1 - share) ** 2));
    }
    for (const attribute of [drops.instanceMatrix, splashes.instanceMatrix, splashes.instanceColor])
      if (attribute) attribute.needsUpdate = true;
  }
}
