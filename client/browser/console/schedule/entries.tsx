import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Offer } from '../../../../shared/protocol/library.js';
import { DAYS, type Schedule, type ScheduleEntry } from '../../../../shared/protocol/schedule.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Card, Swatch } from '../ui/parts.js';
import { sentenceCase } from '../words.js';

export interface WeekProps {
  schedule: Schedule;
  offers: Offer[];
}

const DAY_MINUTES = 24 * 60;
const COLORS = ['#ffc861', '#8fbcff', '#5fd6a0', '#e79bf0', '#ff9d7a', '#7fe0e6'];
const OFF_COLOR = '#36405a';
const NEW_ENTRY: ScheduleEntry = { days: DAYS.slice(0, 5), from: '09:00', to: '17:00', play: [], minutesEach: 15 };

const minutesOf = (time: string): number => time.split(':').reduce((total, part) => 60 * total + Number(part), 0);
const colorOf = ({ play }: ScheduleEntry, index: number): string =>
  play.length > 0 ? COLORS[index % COLORS.length] : OFF_COLOR;

export const titleAmong = (offers: Offer[], name: string): string =>
  offers.find((offer) => offer.name === name)?.title ?? sentenceCase(name);

function daysInWords(days: ScheduleEntry['days']): string {
  const sorted = DAYS.filter((day) => days.includes(day));
  const isRun = sorted.length > 2 && DAYS.join().includes(sorted.join());
  if (sorted.length === DAYS.length) return 'Every day';
  return (isRun ? [sorted[0], sorted[sorted.length - 1]] : sorted).map(sentenceCase).join(isRun ? ' to ' : ', ');
}

export function WeekCard({ schedule, offers }: WeekProps): VNode {
  const { entries } = schedule;
  const save = (next: ScheduleEntry[]): Promise<unknown> => post('schedule', { entries: next });
  const edit = (index: number): void =>
    ask({
      title: index < entries.length ? 'Change these hours' : 'Add hours',
      body: <EntryFields entry={entries[index] ?? NEW_ENTRY} offers={offers} />,
      action: 'Save',
      onConfirm: (fields) => save(entries.toSpliced(index, 1, entryFrom(fields))),
    });
  const add = (
    <Button icon="plus" look="quiet" needs="master" onPress={() => edit(entries.length)}>
      Add hours
    </Button>
  );
  return (
    <Card title="The week" aside={add}>
      <WeekChart entries={entries} />
      <ul class="list">
        {entries.map((entry, i) => {
          const when = `${daysInWords(entry.days)}, ${entry.from} to ${entry.to}`;
          const turns = entry.play.length > 1 ? `, ${entry.minutesEach} minutes each` : '';
          return (
            <li key={`${i} ${when}`}>
              <Swatch color={colorOf(entry, i)} />
              <span>
                {when}
                <small>{entry.play.map((name) => titleAmong(offers, name)).join(', ') + turns || 'Off'}</small>
              </span>
              <div class="row">
                <Button icon="pencil" look="quiet" needs="master" label={`Change ${when}`} onPress={() => edit(i)} />
                <Button
                  icon="bin"
                  look="quiet"
                  needs="master"
                  label={`Remove ${when}`}
                  onPress={() => save(entries.toSpliced(i, 1))}
                />
              </div>
            </li>
          );
        })}
      </ul>
      <p class="muted">At all other times the room is off. Where hours overlap, those lower in the list win.</p>
    </Card>
  );
}

/** The list beside it says the same in words. */
function WeekChart({ entries }: { entries: ScheduleEntry[] }): VNode {
  const bars = entries.flatMap((entry, index) => {
    const [from, to] = [entry.from, entry.to].map(minutesOf);
    const background = colorOf(entry, index);
    return entry.days.flatMap((name) => {
      const day = DAYS.indexOf(name);
      const stretches =
        to > from
          ? [[day, from, to]]
          : [
              [day, from, DAY_MINUTES],
              [(day + 1) % DAYS.length, 0, to],
            ];
      return stretches.map(([row, start, end]) => ({
        row,
        style: {
          background,
          left: `${(100 * start) / DAY_MINUTES}%`,
          width: `${(100 * (end - start)) / DAY_MINUTES}%`,
        },
      }));
    });
  });
  return (
    <div class="week" aria-hidden="true">
      <span />
      <p>
        {[0, 6, 12, 18, 24].map((hour) => (
          <span key={hour}>{hour}:00</span>
        ))}
      </p>
      {DAYS.flatMap((day, row) => [
        <span key={day}>{sentenceCase(day)}</span>,
        <div key={row}>{bars.map((bar, i) => bar.row === row && <i key={i} style={bar.style} />)}</div>,
      ])}
    </div>
  );
}

function entryFrom(fields: FormData): ScheduleEntry {
  if (!fields.has('day')) throw new Error('Choose at least one day.');
  return {
    days: fields.getAll('day') as ScheduleEntry['days'],
    from: String(fields.get('from')),
    to: String(fields.get('to')),
    play: fields.getAll('play').map(String).filter(Boolean),
    minutesEach: Number(fields.get('minutesEach') ?? NEW_ENTRY.minutesEach),
  };
}

function EntryFields({ entry, offers }: { entry: ScheduleEntry; offers: Offer[] }): VNode {
  const [play, setPlay] = useState(entry === NEW_ENTRY ? offers.slice(0, 1).map(({ name }) => name) : entry.play);
  const asInput = (time: string): string => (time === '24:00' ? '00:00' : time.padStart(5, '0'));
  return (
    <>
      <fieldset class="segments days" aria-label="Days">
        {DAYS.map((day) => (
          <label key={day}>
            <input type="checkbox" name="day" value={day} defaultChecked={entry.days.includes(day)} />
            {sentenceCase(day)}
          </label>
        ))}
      </fieldset>
      <div class="fields">
        <Field label="From">
          <input type="time" name="from" required defaultValue={asInput(entry.from)} />
        </Field>
        <Field label="To">
          <input type="time" name="to" required defaultValue={asInput(entry.to)} />
        </Field>
      </div>
      {[...play, ''].map((name, i) => (
        <Field key={`${i} ${name}`} label={i === 0 ? 'Play' : 'Then'}>
          <select
            name="play"
            value={name}
            onChange={({ currentTarget }) => setPlay(play.toSpliced(i, 1, currentTarget.value).filter(Boolean))}
          >
            <option value="">{i === 0 ? 'Nothing: the room is off' : 'Nothing more'}</option>
            {offers.map((offer) => (
              <option key={offer.name} value={offer.name}>
                {titleAmong(offers, offer.name)}
              </option>
            ))}
          </select>
        </Field>
      ))}
      {play.length > 1 && (
        <Field label="Minutes for each, in turn">
          <input type="number" name="minutesEach" required min={1} max={DAY_MINUTES} defaultValue={entry.minutesEach} />
        </Field>
      )}
    </>
  );
}

export function ClosuresCard({ schedule: { closures } }: Pick<WeekProps, 'schedule'>): VNode {
  const save = (next: Schedule['closures']): Promise<unknown> => post('schedule', { closures: next });
  const add = (): void =>
    ask({
      title: 'Add closed days',
      body: (
        <div class="fields">
          <Field label="First day">
            <input type="date" name="from" required />
          </Field>
          <Field label="Last day">
            <input type="date" name="to" />
          </Field>
        </div>
      ),
      action: 'Save',
      onConfirm(fields) {
        const added = { from: String(fields.get('from')), to: String(fields.get('to') || fields.get('from')) };
        if (added.to < added.from) throw new Error('The last day is before the first.');
        return save([...closures, added].sort((a, b) => a.from.localeCompare(b.from)));
      },
    });
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
  return (
    <Card
      title="Closed days"
      aside={
        <Button icon="plus" look="quiet" needs="master" onPress={add}>
          Add days
        </Button>
      }
    >
      {closures.length === 0 ? (
        <p class="muted">Add holidays, on which the room stays off.</p>
      ) : (
        <ul class="list">
          {closures.map(({ from, to }, i) => {
            const days = format.formatRange(new Date(from), new Date(to));
            return (
              <li key={`${i} ${days}`}>
                <span>{days}</span>
                <Button
                  icon="bin"
                  look="quiet"
                  needs="master"
                  label={`Remove ${days}`}
                  onPress={() => save(closures.toSpliced(i, 1))}
                />
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
