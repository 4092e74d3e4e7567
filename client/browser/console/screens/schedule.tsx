import type { VNode } from 'preact';
import type { Offer } from '../../../../shared/protocol/library.js';
import type { Schedule } from '../../../../shared/protocol/schedule.js';
import { useAnswer } from '../hooks.js';
import { ClosuresCard, titleAmong, WeekCard, type WeekProps } from '../schedule/entries.js';
import { ProjectorsCard } from '../schedule/projectors-card.js';
import { SelfCheckCard } from '../schedule/self-check-card.js';
import { overview, post } from '../state.js';
import { Button } from '../ui/button.js';
import { Select } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { Card, Screen } from '../ui/parts.js';
import { SentField } from '../ui/sent-field.js';

export function ScheduleScreen(): VNode {
  const schedule = useAnswer<Schedule>('schedule').answer;
  const offers = useAnswer<{ offers: Offer[] }>('experiences').answer?.offers;
  return (
    <Screen title="Schedule" lead="Say what plays when. At other times the room is dark, and its projectors are off.">
      {schedule && offers && (
        <div class="split flowing">
          <div class="stack">
            <Now schedule={schedule} offers={offers} />
            <WeekCard schedule={schedule} offers={offers} />
            <ClosuresCard schedule={schedule} />
          </div>
          <div class="side">
            <Timing schedule={schedule} />
            <ProjectorsCard />
            <SelfCheckCard schedule={schedule} />
          </div>
        </div>
      )}
    </Screen>
  );
}

function Now({ schedule: { isOn, timeZone, entries }, offers }: WeekProps): VNode {
  const status = overview().schedule;
  const inWords = (name: string | null): string => (name ? titleAmong(offers, name) : 'Off');
  const at = (time: string): string =>
    new Date(time).toLocaleString(undefined, {
      weekday: 'long',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
      timeZone,
    });
  const next = status?.next
    ? `Next: ${inWords(status.next.experience)}, ${at(status.next.at)}`
    : 'Nothing changes within a week';
  return (
    <div class={`now-playing ${isOn ? 'on' : ''}`}>
      <Icon name="clock" />
      <div>
        <h2>{status ? `Now: ${inWords(status.now)}` : 'The schedule is not in use'}</h2>
        <p>
          {status ? next : entries.length > 0 ? 'The room plays what was chosen last.' : 'Add the opening hours first.'}
        </p>
      </div>
      <Button
        look={isOn ? undefined : 'primary'}
        needs="master"
        disabled={!isOn && entries.length === 0}
        onPress={() => post('schedule', { isOn: !isOn })}
      >
        {isOn ? 'Stop using it' : 'Use the schedule'}
      </Button>
    </div>
  );
}

function Timing({ schedule }: { schedule: Schedule }): VNode {
  const zones = [...new Set([schedule.timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const change = (fields: Partial<Schedule>): Promise<unknown> => post('schedule', fields);
  const minutes = (field: 'warmUpMinutes' | 'afterHoursMinutes', label: string, min: number, max: number): VNode => (
    <SentField
      label={label}
      value={schedule[field]}
      attributes={{ min, max, required: true }}
      send={(text) => change({ [field]: Number(text) })}
    />
  );
  return (
    <Card title="Timing">
      <Select
        label={
          ownZone === schedule.timeZone ? 'The room’s time zone' : `The room’s time zone (this device is in ${ownZone})`
        }
        options={Object.fromEntries(zones.map((zone) => [zone, zone.replaceAll('_', ' ')]))}
        value={schedule.timeZone}
        onChange={(timeZone) => change({ timeZone })}
      />
      {minutes('warmUpMinutes', 'Minutes of warm-up before opening', 2, 120)}
      {minutes('afterHoursMinutes', 'Minutes that a game stays on after hours', 1, 1440)}
    </Card>
  );
}
