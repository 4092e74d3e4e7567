import { withoutDevices } from '../../../calibration/quality/carry-over.js';
import { InputError, RefusedError } from '../../../shared/errors.js';
import { PREVIEW_STREAMS } from '../../../shared/protocol/calls.js';
import type { Card, PreviewStream, UnitOverview } from '../../../shared/protocol/overview.js';
import { devicesOf } from '../../../shared/rig/rig.js';
import { projectorsOf, show } from '../../jobs/capture/live-devices.js';
import type { SettingsStore } from '../../site/settings.js';
import { reportFiles } from '../../site/site-model.js';
import type { UnitLink } from '../../units/unit-link.js';
import type { Access } from '../access/access.js';
import type { Master } from '../master-parts.js';
import { focusCard, nameCard } from './cards.js';
import { canLetter } from './lettering.js';

/** However many consoles watch, a sensor makes a picture no more often than this. */
const PREVIEW_SECONDS = 0.15;

/** What an installer does to single units: look through them, show cards, rename and remove. */
export class UnitTools {
  /** A unit drops its cards with its connection, and at the end of every job that needs the projectors. */
  private readonly cards = new WeakMap<UnitLink, Map<string, { card: Card; jobsBefore: number }>>();
  private readonly previews = new Map<string, Promise<Uint8Array>>();

  constructor(
    private readonly master: Master,
    private readonly access: Access,
    private readonly settings: SettingsStore,
  ) {}

  get overview(): UnitOverview[] {
    const { units, model } = this.master;
    const placed = devicesOf(model.rig);
    return units.status.map((status) => {
      const link = units.linkOf(status.name);
      return {
        ...status,
        label: this.labelOf(status.name),
        isCalibrated: placed.some(({ unit }) => unit === status.name),
        sensors: (link?.hello.sensors ?? []).map(({ name, info: { product, streams } }) => ({
          name,
          product,
          streams: PREVIEW_STREAMS.filter((stream) => streams.includes(stream)),
        })),
        projectors: (link?.hello.projectors ?? []).map((projector) => {
          const shown = link?.connected ? this.cards.get(link)?.get(projector.name) : undefined;
          return { ...projector, card: shown?.jobsBefore === this.master.runner.interruptions ? shown.card : null };
        }),
      };
    });
  }

  /** A JPEG. While a game runs, only streams that the game reads anyway are given. */
  async preview(sensor: string, stream: PreviewStream): Promise<Uint8Array> {
    const { master } = this;
    const link = master.units.connected.find(({ hello }) => hello.sensors.some(({ name }) => name === sensor));
    const info = link?.hello.sensors.find(({ name }) => name === sensor)?.info;
    if (!link || !info) throw new InputError(`No sensor named "${sensor}" is connected.`);
    if (!info.streams.includes(stream)) throw new InputError(`${info.product} has no ${stream} stream.`);
    master.runner.requireProjectors();
    const isInPlay =
      ['starting', 'playing'].includes(master.show.state) &&
      (master.model.rig?.sensors ?? []).some(({ name }) => name === sensor);
    if (isInPlay && stream === 'color')
      throw new RefusedError('The colour camera would slow this sensor or blind it to the gun. Pause the game first.');
    const key = `${stream} ${sensor}`;
    const picture = this.previews.get(key) ?? link.call('preview', { sensor, stream, maySwitch: !isInPlay });
    if (!this.previews.has(key)) {
      this.previews.set(key, picture);
      void Promise.allSettled([picture, this.access.options.clock.sleep(PREVIEW_SECONDS)]).then(() =>
        this.previews.delete(key),
      );
    }
    return picture;
  }

  /** On one projector, or on all. Null returns to the game. */
  async showCard(card: Card | null, only?: string): Promise<void> {
    const { master } = this;
    master.runner.requireProjectors();
    const isMeant = ({ name }: { name: string }): boolean => only === undefined || name === only;
    const links = master.units.connected.filter(({ hello }) => hello.projectors.some(isMeant));
    if (only !== undefined && links.length === 0) throw new InputError(`No projector named "${only}" is connected.`);
    const projectors = (await projectorsOf(links)).filter(isMeant);
    master.runner.requireProjectors();
    const shown = projectors.map(async (projector) => {
      const { name, link } = projector;
      const label = this.labelOf(link.name);
      const title = label && canLetter(label) ? name.replace(link.name, () => label) : name;
      await show(projector, card && (card === 'name' ? nameCard(projector, title) : focusCard(projector)));
      const cards = this.cards.get(link) ?? new Map();
      this.cards.set(link, cards);
      if (card) cards.set(name, { card, jobsBefore: master.runner.interruptions });
      else cards.delete(name);
    });
    await Promise.all(shown);
  }

  /** An empty label returns to the unit's own name. */
  rename(unit: string, label: string): Promise<void> {
    this.requireKnown(unit);
    return this.settings.change(({ labels }) => {
      const others = labels.filter((each) => each.unit !== unit);
      const taken = [...others.map((each) => each.label), ...this.names.filter((name) => name !== unit)];
      if (taken.includes(label)) throw new InputError(`Another unit is called "${label}" already.`);
      return { labels: label && label !== unit ? [...others, { unit, label }] : others };
    });
  }

  /** Takes a unit out of the rig, which a rollback undoes, and withdraws its token. */
  async remove(unit: string): Promise<void> {
    const { master, access } = this;
    this.requireKnown(unit);
    const isPaired = access.keyring.pairedUnits.includes(unit);
    if (master.units.linkOf(unit)?.connected && !isPaired)
      throw new RefusedError(`Unit ${unit} runs on the master’s computer, and would join again. Stop it first.`);
    const { rig } = master.model;
    const others = <T extends { unit: string }>(devices: T[]): T[] => devices.filter((each) => each.unit !== unit);
    if (rig && [...rig.sensors, ...rig.projectors].some((device) => device.unit === unit)) {
      const gone = [...rig.sensors, ...rig.projectors].flatMap((device) =>
        device.unit === unit ? [device.name, unit] : [],
      );
      const report = await master.site.readReport().catch(() => null);
      const rest = { ...rig, sensors: others(rig.sensors), projectors: others(rig.projectors) };
      master.runner.requireIdle();
      await master.model.commit(() => ({
        rig: rest,
        ...(report && reportFiles(withoutDevices(report, gone), rest)),
        isReplacement: true,
      }));
      master.jobs.forgetCalibration();
    }
    if (isPaired) {
      await access.keyring.revoke(unit);
      access.pairing.closeCodes();
    }
    master.units.forget(unit);
    await this.settings.change(({ labels }) => ({ labels: others(labels) }));
  }

  private get names(): string[] {
    return this.master.units.status.map(({ name }) => name);
  }

  private labelOf(unit: string): string | null {
    return this.settings.now.labels.find((each) => each.unit === unit)?.label ?? null;
  }

  private requireKnown(unit: string): void {
    if (!this.names.includes(unit)) throw new InputError(`There is no unit named "${unit}".`);
  }
}
