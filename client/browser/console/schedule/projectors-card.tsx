import type { VNode } from 'preact';
import { PJLINK_PORT, type ProjectorStatus } from '../../../../shared/protocol/schedule.js';
import { overview, post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Badge, Card, type Tone } from '../ui/parts.js';

const POWER: Record<ProjectorStatus['power'], [Tone, string]> = {
  on: ['pass', 'On'],
  off: ['info', 'Off'],
  warming: ['info', 'Warming'],
  cooling: ['info', 'Cooling'],
  unknown: ['warn', 'No answer'],
};

function add(): void {
  ask({
    title: 'Add a projector',
    body: (
      <>
        <p class="muted">In the projector’s network menu, switch PJLink on, and keep the network on in standby.</p>
        <div class="fields">
          <Field label="Name">
            <input name="name" required maxLength={40} autocomplete="off" />
          </Field>
          <Field label="Address">
            <input name="host" required placeholder="192.168.1.20" autocomplete="off" autocapitalize="off" />
          </Field>
          <Field label="PJLink password, if any">
            <input name="password" type="password" autocomplete="new-password" />
          </Field>
          <Field label="Port">
            <input name="port" type="number" required min={1} max={65535} defaultValue={PJLINK_PORT} />
          </Field>
        </div>
      </>
    ),
    action: 'Add',
    onConfirm: (fields) => post('projectors/add', { ...Object.fromEntries(fields), port: Number(fields.get('port')) }),
  });
}

export function ProjectorsCard(): VNode {
  const { projectors } = overview();
  const aside = (
    <Button icon="plus" look="quiet" needs="master" label="Add a projector" onPress={add}>
      Add
    </Button>
  );
  if (projectors.length === 0)
    return (
      <Card title="Projectors" aside={aside}>
        <p class="muted">Add projectors that have PJLink, and the schedule switches them. Others only go black.</p>
      </Card>
    );
  return (
    <Card title="Projectors" aside={aside}>
      <ul class="list">
        {projectors.map(({ name, host, power, lampHours, faults, error }) => (
          <li key={name}>
            <span>
              {name}
              <small>{[host, ...lampHours.map((hours) => `lamp ${hours.toLocaleString()} h`)].join(' · ')}</small>
              {[
                error,
                ...faults.map(({ part, severity }) => `${severity === 'fail' ? 'Error' : 'Warning'}: ${part}`),
              ].map(
                (text) =>
                  text && (
                    <small key={text} class="error-text">
                      {text}
                    </small>
                  ),
              )}
            </span>
            <Badge tone={POWER[power][0]}>{POWER[power][1]}</Badge>
            <Button
              icon="bin"
              look="quiet"
              needs="master"
              label={`Remove ${name}`}
              onPress={() => post('projectors/remove', { name })}
            />
          </li>
        ))}
      </ul>
      <div class="pairs">
        <Button needs="master" onPress={() => post('projectors/power', { on: true })}>
          Switch on
        </Button>
        <Button onPress={() => post('projectors/power', { on: false })}>Switch off</Button>
      </div>
    </Card>
  );
}
