import type { ComponentChildren, VNode } from 'preact';
import { projectorSchema } from '../../../../shared/planning/hardware.js';
import {
  MAX_AMBIENT_LUX,
  MAX_UNITS,
  MOUNT_HEIGHT_M,
  PLAYED_LABELS,
  type PlanRequest,
} from '../../../../shared/planning/request.js';
import { roomsBySize } from '../../../../shared/room/floor-map.js';
import { areaOf } from '../../../../shared/room/outlines.js';
import type { Room } from '../../../../shared/room/room.js';
import { SENSOR_MAKES, SENSOR_NAMES } from '../../../../shared/room/sensor-makes.js';
import { Check, NumberField, Select } from '../ui/fields.js';
import { Card } from '../ui/parts.js';
import { sentenceCase } from '../words.js';

const SENSORS = Object.fromEntries(SENSOR_NAMES.map((name) => [name, SENSOR_MAKES[name].title]));
const MOUNTS = { ceiling: 'The ceiling', walls: 'The walls' };
const PROJECTOR_FIELDS = {
  width: 'Pixels across',
  height: 'Pixels down',
  throwRatio: 'Throw ratio',
  lumens: 'Lumens',
  offsetPercent: 'Lens offset (%)',
} as const;

interface RequestProps {
  room: Room;
  request: PlanRequest;
  onChange(change: Partial<PlanRequest>): void;
  children: ComponentChildren;
}

export function RequestCard({ room, request, onChange: set, children }: RequestProps): VNode {
  const spaces = roomsBySize(room);
  const labels = PLAYED_LABELS.filter(
    (label) => request.on.includes(label) || room.surfaces.some((surface) => surface.label === label),
  );
  return (
    <Card title="What to plan for">
      {spaces.length > 1 && (
        <Select
          label="Room"
          options={Object.fromEntries(
            spaces.map(({ id, outline }) => [id, `${id}, ${Math.round(areaOf(outline))} m²`]),
          )}
          value={request.room ?? spaces[0].id}
          onChange={(id) => set({ room: id })}
        />
      )}
      <fieldset class="played" aria-label="Played on">
        {labels.map((label) => (
          <Check
            key={label}
            label={`${sentenceCase(label)}${label === 'floor' ? '' : 's'}`}
            checked={request.on.includes(label)}
            onChange={(isOn) =>
              set({ on: labels.filter((each) => (each === label ? isOn : request.on.includes(each))) })
            }
          />
        ))}
      </fieldset>
      <Select
        label="Sensor"
        options={SENSORS as Record<PlanRequest['sensor'], string>}
        value={request.sensor}
        onChange={(sensor) => set({ sensor })}
      />
      <div class="fields two">
        {Object.entries(PROJECTOR_FIELDS).map(([name, label]) => {
          const key = name as keyof typeof PROJECTOR_FIELDS;
          const field = projectorSchema.shape[key];
          const { minValue, maxValue } = 'unwrap' in field ? field.unwrap() : field;
          return (
            <NumberField
              key={key}
              label={label}
              value={request.projector[key]}
              range={[minValue ?? 0, maxValue ?? 0, key === 'throwRatio' ? 0.01 : 1]}
              onChange={(value) => set({ projector: { ...request.projector, [key]: value } })}
            />
          );
        })}
        <NumberField
          label="Room light (lux)"
          value={request.ambientLux}
          range={[1, MAX_AMBIENT_LUX, 1]}
          onChange={(ambientLux) => set({ ambientLux })}
        />
        <NumberField
          label="Units"
          value={request.units}
          range={[1, MAX_UNITS, 1]}
          blank={{ meaning: 'As needed', onBlank: () => set({ units: undefined }) }}
          onChange={(units) => set({ units })}
        />
        <NumberField
          label="Height (m)"
          value={request.height}
          range={[MOUNT_HEIGHT_M.min, MOUNT_HEIGHT_M.max, 0.01]}
          blank={{ meaning: 'The best', onBlank: () => set({ height: undefined }) }}
          onChange={(height) => set({ height })}
        />
      </div>
      <Select label="Units hang from" options={MOUNTS} value={request.mount} onChange={(mount) => set({ mount })} />
      {children}
    </Card>
  );
}
