import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { UnitStatus } from '../../shared/protocol/health.js';
import type { Master } from './master-parts.js';

type Sample = [labels: Record<string, string>, value: number | null];

const MODES = ['idle', 'calibrating', 'scanning', 'playing'];

const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics });

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** The master's status and its process, in Prometheus's text format. */
export function metricsOf({ status, feed }: Master): Promise<string> {
  const registry = new Registry();
  const add = (name: string, help: string, samples: Sample[]): void => {
    if (samples.length === 0) return;
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const options = { name: `roomlight_${name}`, help, labelNames, registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const [labels, value] of samples) if (value !== null) metric.inc(labels, value);
  };
  const perUnit = (read: (unit: UnitStatus) => number | null): Sample[] =>
    status.units.map((unit) => [{ unit: unit.name }, read(unit)]);
  const seconds = (field: 'delayMs' | 'clockOffsetMs' | 'roundTripMs'): Sample[] =>
    perUnit(({ [field]: ms }) => ms && ms / 1000);
  const faults = status.units.flatMap(({ name, faults }) =>
    faults.map(({ code, devices }): Sample => [{ unit: name, device: devices.at(-1) ?? name, code }, 1]),
  );

  add(
    'mode',
    '1 for what the master is doing.',
    MODES.map((mode) => [{ mode }, Number(mode === status.mode)]),
  );
  add('ticks_total', 'Ticks of the running game.', [[{}, status.tick]]);
  add('players', 'People in the room.', [[{}, feed.players.length]]);
  add('entities', 'Entities of the running game.', [[{}, feed.game.entities.size]]);
  add('alerts', 'Failed devices, and signs that the rig no longer fits the room.', [[{}, status.alerts.length]]);
  add(
    'unit_connected',
    '1 while the unit is connected.',
    perUnit(({ connected }) => Number(connected)),
  );
  add(
    'unit_frames_per_second',
    'From its slowest sensor.',
    perUnit(({ frameRate }) => frameRate),
  );
  add('unit_delay_seconds', 'From light reaching its sensor to the master.', seconds('delayMs'));
  add('unit_clock_offset_seconds', 'Its clock minus the master’s.', seconds('clockOffsetMs'));
  add('unit_round_trip_seconds', 'The quickest recent ping.', seconds('roundTripMs'));
  add(
    'unit_drops_total',
    'Frames left out because the network was behind.',
    perUnit(({ drops }) => drops),
  );
  add(
    'unit_disconnections_total',
    'Lost connections.',
    perUnit(({ disconnections }) => disconnections),
  );
  add('unit_fault', '1 for each present fault.', faults);
  const { projectors, links } = status;
  add(
    'projector_on',
    '1 while a projector says over PJLink that it is on.',
    projectors.map(({ name, power }) => [{ projector: name }, Number(power === 'on')]),
  );
  add(
    'projector_lamp_hours',
    'Of its most used lamp.',
    projectors.map(({ name, lampHours }) => [
      { projector: name },
      lampHours.length > 0 ? Math.max(...lampHours) : null,
    ]),
  );
  add(
    'link_dropped_total',
    'OSC and TUIO that was junk, refused or not sent.',
    links.map(({ kind, host, port, dropped }) => [{ kind, address: `${host}:${port}` }, dropped]),
  );
  return Registry.merge([processMetrics, registry]).metrics();
}
