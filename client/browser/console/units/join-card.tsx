import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useAnswer, useRepeat } from '../hooks.js';
import { connection, overview, post } from '../state.js';
import { Button } from '../ui/button.js';
import { Field, Select } from '../ui/fields.js';
import { announce } from '../ui/notices.js';
import { Callout, Card } from '../ui/parts.js';

const SENSORS = {
  'kinect-v2': 'Kinect v2',
  'kinect-v1': 'Kinect v1',
  k4a: 'Femto or Azure Kinect',
  realsense: 'RealSense',
};
/** Where a second display starts, beside a first of the usual size. */
const DEFAULT_DISPLAY = '1920,0';
const CODE_CHECK_MS = 500;

/** Only signs that mean nothing to any shell. */
const plain = (text: string): string => text.replace(/[^\w.,-]+/g, '-').replace(/^-+/, '');

function freeName(): string {
  for (let number = 1; ; number++)
    if (!overview().units.some(({ name }) => name === `unit-${number}`)) return `unit-${number}`;
}

/** A code that is replaced before it lapses, and when a unit's removal has closed it. */
function usePairingCode(isNeeded: boolean): string | null {
  const [open, setOpen] = useState<{ code: string; until: number; units: number } | null>(null);
  useRepeat(CODE_CHECK_MS, async () => {
    const units = overview().units.length;
    if (!isNeeded) return;
    // A master that has restarted has forgotten its codes.
    if (connection.value !== 'online') return setOpen(null);
    if (open && Date.now() < open.until && units >= open.units)
      return units > open.units && setOpen({ ...open, units });
    const { code, seconds } = await post<{ code: string; seconds: number }>('access/code');
    return setOpen({ code, until: Date.now() + 500 * seconds, units });
  });
  return open?.code ?? null;
}

/** The exact command that joins a unit to this master. */
export function JoinCard({ isFirst }: { isFirst?: boolean }): VNode {
  const { answer: access } = useAnswer<{ address: string; isOnNetwork: boolean }>('access');
  const code = usePairingCode(access?.isOnNetwork ?? false);
  const [typedName, setName] = useState('');
  const [sensor, setSensor] = useState<keyof typeof SENSORS>('kinect-v2');
  const [display, setDisplay] = useState('');
  const text = useRef<HTMLElement>(null);
  const isReady = access && (code || !access.isOnNetwork);
  const flags = {
    master: access?.address,
    name: plain(typedName) || freeName(),
    pair: code,
    sensor,
    display: plain(display) || DEFAULT_DISPLAY,
  };
  const copy = async (): Promise<void> => {
    getSelection()?.selectAllChildren(text.current as Node);
    // Browsers give the clipboard only to secure pages, and a room's network often has none.
    await (navigator.clipboard?.writeText(text.current?.textContent ?? '') ?? document.execCommand('copy'));
    announce('The command is copied.');
  };
  return (
    <Card title={isFirst ? 'Join your first unit' : 'Join another unit'}>
      <ol class="how">
        <li>
          <b>Plug in</b> the sensor and the projector, and extend the desktop onto the projector.
        </li>
        <li>
          <b>Describe the unit.</b> On its computer, <code>roomlight displays</code> lists the displays.
          <div class="fields">
            <Field label="Name">
              <input
                value={typedName}
                placeholder={freeName()}
                maxLength={40}
                onInput={(e) => setName(e.currentTarget.value)}
              />
            </Field>
            <Select label="Sensor" options={SENSORS} value={sensor} onChange={setSensor} />
            <Field label="Display">
              <input
                value={display}
                placeholder={DEFAULT_DISPLAY}
                maxLength={40}
                onInput={(e) => setDisplay(e.currentTarget.value)}
              />
            </Field>
          </div>
        </li>
        <li>
          <b>Run this</b> on {access?.isOnNetwork === false ? 'the master’s' : 'the unit’s'} computer.
          <div class="command">
            <code ref={text}>
              {isReady && 'roomlight unit'}
              {Object.entries(flags).map(
                ([flag, value]) =>
                  isReady &&
                  value && (
                    <>
                      {' '}
                      <span>{`--${flag} ${value}`}</span>
                    </>
                  ),
              )}
            </code>
            <Button icon="copy" needs="nothing" disabled={!isReady} onPress={copy}>
              Copy
            </Button>
          </div>
        </li>
      </ol>
      {access?.isOnNetwork === false && (
        <Callout tone="info" title="Only this computer can reach the master.">
          For units on other computers, tablets and phones, start it with <code>--host 0.0.0.0</code>.
        </Callout>
      )}
      <p class="waiting">
        <span class="spinner" />
        <span>
          Waiting for a unit. If none comes, run <code>roomlight doctor</code> on it.
        </span>
      </p>
    </Card>
  );
}
