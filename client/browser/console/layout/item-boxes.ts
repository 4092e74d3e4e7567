import {
  BoxGeometry,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  type Raycaster,
  type Vector3,
} from 'three';
import type { PlacedItem } from '../../../../shared/mapping/layout/layout.js';
import type { Label } from '../room/labels.js';
import type { Layer } from '../room/room-view.js';

export const ITEM_LOOKS = {
  reach: { name: 'Must be reached', color: '#3d8bff' },
  see: { name: 'Must be seen', color: '#2fc76a' },
  invalid: { name: 'Not valid', color: '#ff3b30' },
};

export const lookOf = (item: PlacedItem): keyof typeof ITEM_LOOKS => (item.valid ? item.need : 'invalid');

/** A box for each item of a layout. Those that are not valid, and the chosen one, are named. */
export class ItemBoxes implements Layer {
  readonly objects: Mesh[] = [];
  readonly labels: Label[] = [];

  constructor(
    readonly items: PlacedItem[],
    readonly chosen: number,
  ) {
    items.forEach((item, index) => {
      if (!item.position) return;
      // A red box may be inside something, and must still be found.
      const material = new MeshLambertMaterial({
        color: ITEM_LOOKS[lookOf(item)].color,
        emissive: index === chosen ? '#555' : '#000',
        depthTest: item.valid,
        transparent: true,
        opacity: 0.85,
      });
      const box = new Mesh(new BoxGeometry(...item.size), material);
      box.add(
        new LineSegments(new EdgesGeometry(box.geometry), new LineBasicMaterial({ transparent: true, opacity: 0.6 })),
      );
      box.position.fromArray(item.position);
      box.quaternion.fromArray(item.quaternion);
      Object.assign(box, { renderOrder: item.valid ? 0 : 1, userData: { index } }).updateMatrixWorld();
      this.objects.push(box);
      if (!item.valid || index === chosen)
        this.labels.push({ text: item.name, at: item.position, kind: item.valid ? 'chosen' : 'invalid' });
    });
  }

  /** The box along a ray, red ones first, and where on it. */
  along(ray: Raycaster): { index: number; point: Vector3 } | null {
    const hits = ray
      .intersectObjects(this.objects, false)
      .map(({ object, point }) => ({ index: object.userData.index as number, point }));
    return hits.find(({ index }) => !this.items[index].valid) ?? hits[0] ?? null;
  }
}
