import { batch, computed, signal } from '@preact/signals';
import { Packr } from 'msgpackr';
import type { Overview, Reports, SiteContents } from '../../../shared/protocol/overview.js';
import type { AimReport } from '../../../shared/rig/aim.js';
import { ApiError, get, request } from './api.js';

// The master holds all state. A console is a copy of it, so two consoles cannot drift apart.

const POLL_MS = 500;
const PATIENCE_MS = 8000;

export const connection = signal<'connecting' | 'online' | 'gone' | 'signed-out'>('connecting');
export const latest = signal<Overview | null>(null);
export const reports = signal<Reports>({ report: null, failed: null });
export const aim = signal<AimReport | null>(null);
export const model = signal<SiteContents>({ room: null, rig: null });
export const revision = computed(() => latest.value?.revision);

/** For screens, which are drawn only once the master has answered. */
export const overview = (): Overview => latest.value as Overview;

/** What the installer calls a unit or one of its devices. */
export function titleOf(device: string): string {
  const unit = unitOf(device);
  return unit?.label ? device.replace(unit.name, () => unit.label ?? '') : device;
}

export function unitOf(device: string): Overview['units'][number] | undefined {
  return overview().units.find((unit) =>
    [unit, ...unit.sensors, ...unit.projectors].some(({ name }) => name === device),
  );
}

/** Keeps the old object when nothing in it has changed, so that what was built from it stays. */
const unlessSame = <T>(before: T, after: T): T => (JSON.stringify(before) === JSON.stringify(after) ? before : after);

async function readModel(init: RequestInit): Promise<SiteContents> {
  const bytes = await (await request('room/model', init)).arrayBuffer();
  return new Packr({ moreTypes: true, useRecords: false }).unpack(new Uint8Array(bytes));
}

async function load(): Promise<void> {
  const before = latest.peek();
  const soon = { signal: AbortSignal.timeout(PATIENCE_MS) };
  try {
    const now = await get<Overview>('overview', soon);
    const hasChanged = now.revision !== before?.revision;
    const [newReports, newAim, newModel] = await Promise.all([
      // A damaged report must not make the master look gone.
      hasChanged && get<Reports>('report', soon).catch(() => ({ report: null, failed: null })),
      hasChanged && get<{ aim: AimReport | null }>('aim', soon),
      now.modelRevision !== before?.modelRevision && readModel({ signal: AbortSignal.timeout(8 * PATIENCE_MS) }),
    ]);
    batch(() => {
      latest.value = unlessSame(before, now);
      if (newReports) reports.value = unlessSame(reports.peek(), newReports);
      if (newAim) aim.value = unlessSame(aim.peek(), newAim.aim);
      if (newModel) model.value = newModel;
      connection.value = 'online';
    });
  } catch (error) {
    connection.value = error instanceof ApiError && [401, 403].includes(error.status) ? 'signed-out' : 'gone';
  }
}

let loading = Promise.resolve();

/** One at a time, so that an older answer never replaces a newer one. */
export function refresh(): Promise<void> {
  loading = loading.then(load);
  return loading;
}

/** Each brings one route's answer up to the present revision. */
export const followers = new Set<() => Promise<unknown>>();

/** Settles once the console shows the result. */
export async function post<T>(path: string, body: object = {}, stop?: AbortSignal): Promise<T> {
  try {
    return await get<T>(path, {
      method: 'POST',
      signal: stop,
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
  } finally {
    await refresh();
    await Promise.all([...followers].map((follow) => follow()));
  }
}

export async function followMaster(): Promise<never> {
  for (;;) {
    if (!document.hidden || !latest.peek()) await refresh();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
