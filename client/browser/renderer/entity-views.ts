import { Color, Group, Mesh, MeshStandardMaterial, SphereGeometry } from 'three';
import type { Entity } from '../../../shared/game/definition.js';
import type { EntityState } from '../../../shared/game/state.js';
import type { Frame, ViewDefinition } from '../view-definition.js';
import { disposeTree } from './dispose.js';

interface Shown {
  root: Group;
  update: ((entity: Entity, frame: Frame) => void) | null;
}

/** Keeps one object in the scene for each of the game's entities. */
export class EntityViews extends Group {
  private readonly shown = new Map<number, Shown>();

  constructor(private readonly view: ViewDefinition) {
    super();
  }

  show(entities: ReadonlyMap<number, EntityState>, frame: Frame): void {
    for (const [id, { root }] of this.shown) {
      if (entities.has(id)) continue;
      disposeTree(root);
      this.shown.delete(id);
    }
    for (const entity of entities.values()) {
      const shown = this.shown.get(entity.id) ?? this.create(entity);
      shown.root.position.fromArray(entity.position);
      shown.root.quaternion.fromArray(entity.quaternion);
      guard(entity, shown, () => shown.update?.({ ...entity, age: Math.max(0, frame.time - entity.bornAt) }, frame));
    }
  }

  private create(entity: EntityState): Shown {
    const shown: Shown = { root: new Group(), update: null };
    const build = this.view.kinds?.[entity.kind];
    guard(entity, shown, () => {
      if (!build) shown.root.add(placeholder(entity));
      const update = build?.(shown.root);
      if (typeof update === 'function') shown.update = update;
    });
    this.add(shown.root);
    this.shown.set(entity.id, shown);
    return shown;
  }
}

/** One entity's broken view must not black out the room. */
function guard({ kind }: EntityState, shown: Shown, run: () => void): void {
  try {
    run();
  } catch (error) {
    shown.update = null;
    console.error(`The view of "${kind}" failed:`, error);
  }
}

function placeholder({ kind, radius }: EntityState): Mesh {
  const hue = [...kind].reduce((total, character) => (31 * total + character.charCodeAt(0)) % 360, 0) / 360;
  return new Mesh(new SphereGeometry(radius), new MeshStandardMaterial({ color: new Color().setHSL(hue, 0.7, 0.55) }));
}
