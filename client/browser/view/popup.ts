import { Vector3 } from 'three';
import { Text, type TextOptions } from './text.js';
import { type SelfMoving, ViewHost } from './view-host.js';

const OFF_SURFACE_M = 0.2;
const RISE_M = 0.2;
const GROWING_SECONDS = 0.15;
const up = new Vector3();

export interface PopupOptions extends Omit<TextOptions, 'floating'> {
  /** Until it has faded; 1 unless given. */
  seconds?: number;
}

class Popup extends Text implements SelfMoving {
  private readonly bornAt = ViewHost.current.time;

  constructor(private readonly look: PopupOptions = {}) {
    super({ outline: 'black', weight: 900, ...look, floating: true });
    this.material.depthTest = false;
  }

  advanceTo(time: number): void {
    const { seconds = 1, size = 0.15 } = this.look;
    const age = Math.max(0, time - this.bornAt);
    this.updateWorldMatrix(true, false);
    const { elements } = this.matrixWorld;
    up.set(elements[1], elements[5], elements[9]).setLength(size + (RISE_M * age) / seconds);
    this.position.set(up.x, up.y + OFF_SURFACE_M, up.z);
    this.scale.setScalar(Math.min(1, 0.3 + age / GROWING_SECONDS));
    this.material.opacity = Math.max(0, 1 - (age / seconds) ** 5);
    this.visible = age < seconds;
  }
}

/** Words that spring up over their parent, face the player, rise and fade, all by themselves: points, or a call. */
export function popup(words: string | number, options?: PopupOptions): Text {
  return new Popup(options).set(words);
}
