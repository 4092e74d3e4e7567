import { Color, type Group, Mesh, MeshStandardMaterial, SphereGeometry } from 'three';
import type { Entity } from '../../../shared/game/definition.js';
import { decodeModel, Model } from '../view/model.js';
import { text } from '../view/text.js';
import { ViewHost } from '../view/view-host.js';

const LABEL_HEIGHT_M = 0.08;

/** The look of a kind that has no view: its model in the assets folder, or else a ball with its name. */
export function defaultLook(root: Group, { entity }: { entity: Readonly<Entity> }): void {
  const model = new Model(ViewHost.current.load(`${entity.kind}.glb`, decodeModel, true));
  root.add(model);
  void model.ready.then((found) => found ?? addPlaceholder(root, entity));
}

function addPlaceholder(root: Group, { kind, radius }: Readonly<Entity>): void {
  const hue = [...kind].reduce((total, character) => (31 * total + character.charCodeAt(0)) % 360, 0) / 360;
  const color = new Color().setHSL(hue, 0.7, 0.55);
  const label = text(kind, { size: LABEL_HEIGHT_M, outline: 'black', floating: true });
  label.position.y = radius + LABEL_HEIGHT_M;
  root.add(new Mesh(new SphereGeometry(radius), new MeshStandardMaterial({ color })), label);
}
