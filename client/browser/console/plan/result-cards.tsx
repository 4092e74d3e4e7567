import type { VNode } from 'preact';
import { degrees, radians } from '../../../../shared/math/scalar.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import type { Plan, PlannedUnit } from '../../../../shared/planning/assess.js';
import { hangingRow } from '../../../../shared/planning/hanging.js';
import type { UnitPose } from '../../../../shared/planning/planned-rig.js';
import { MOUNT_HEIGHT_M } from '../../../../shared/planning/request.js';
import { coverageRows, figureRows } from '../../../../shared/planning/summary.js';
import { projectorColor } from '../../../../shared/rig/aim.js';
import type { PlanRoom } from '../../../../shared/room/room.js';
import { counted, metres } from '../../../../shared/words.js';
import { Button } from '../ui/button.js';
import { Slider } from '../ui/fields.js';
import { Callout, Card, Swatch } from '../ui/parts.js';
import { sentenceCase } from '../words.js';

const BELOW_CEILING_M = 0.1;

export function CoverageCard({ plan }: { plan: Plan }): VNode {
  const [headings, ...rows] = coverageRows(plan);
  return (
    <Card title={counted(plan.units.length, 'unit')}>
      <table class="shares" aria-label="Coverage">
        <tbody>
          <tr>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
          {rows.map((row) => (
            <tr key={row[0]}>
              {row.map((cell, column) => (
                <td key={column}>{sentenceCase(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

export function DetailsCard({ plan }: { plan: Plan }): VNode {
  return (
    <Card title="What to expect">
      {plan.problems.map(({ code, message, remedy }) => (
        <Callout key={code} tone="warn" title={message}>
          {remedy}
        </Callout>
      ))}
      <dl class="expected">
        {figureRows(plan).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

export function UnitList(props: { units: PlannedUnit[]; onChoose(index: number): void; onAdd?(): void }): VNode {
  return (
    <Card title="Units">
      <ul class="choices">
        {props.units.map((unit, i) => (
          <li key={unit.name}>
            <button type="button" onClick={() => props.onChoose(i)}>
              <Swatch color={projectorColor(i)} />
              <span>
                {unit.name}
                <small>{hangingRow(unit)[1]}</small>
              </span>
            </button>
          </li>
        ))}
      </ul>
      <Button icon="plus" disabled={!props.onAdd} onPress={() => props.onAdd?.()}>
        Add a unit
      </Button>
    </Card>
  );
}

interface UnitProps {
  unit: PlannedUnit;
  space: PlanRoom;
  onChange(change: Partial<UnitPose>): void;
  onRemove?(): void;
  onDone(): void;
}

export function UnitCard({ unit, space: { floorY, ceilingY }, onChange, onRemove, onDone }: UnitProps): VNode {
  const [, place, , faces] = hangingRow(unit);
  const angle = (label: string, key: 'yaw' | 'pitch' | 'sensorPitch', from: number, to: number): VNode => (
    <Slider
      label={label}
      value={Math.round(degrees(unit[key]))}
      range={[from, to, 1]}
      format={(value) => `${value}°`}
      onChange={(value) => onChange({ [key]: radians(value) })}
    />
  );
  return (
    <Card title={unit.name}>
      <p class="subtitle">
        {place}. It faces {faces}.
      </p>
      <div>
        {angle('Turn', 'yaw', -180, 180)}
        {angle('Projector', 'pitch', -45, 90)}
        {angle('Sensor', 'sensorPitch', 0, 90)}
        <Slider
          label="Height"
          value={unit.hanging.heightM}
          range={[MOUNT_HEIGHT_M.min, Math.max(MOUNT_HEIGHT_M.min, ceilingY - floorY - BELOW_CEILING_M), 0.05]}
          format={metres}
          onChange={(height) => onChange({ position: unit.position.with(1, floorY + height) as Vec3 })}
        />
      </div>
      <div class="pairs">
        <Button icon="bin" disabled={!onRemove} onPress={() => onRemove?.()}>
          Remove
        </Button>
        <Button icon="tick" needs="nothing" onPress={onDone}>
          Done
        </Button>
      </div>
    </Card>
  );
}
