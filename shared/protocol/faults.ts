import { z } from 'zod';
import { nameSchema } from '../validation.js';

export const MAX_FAULT_LENGTH = 600;

/** What a unit says is wrong with one of its devices. Only one that is `down` cannot be used. */
export const deviceFaultSchema = z.object({
  kind: z.enum(['sensor', 'projector']),
  device: nameSchema,
  state: z.enum(['down', 'recovered', 'corrupt', 'advice', 'changed']),
  detail: z.string().max(MAX_FAULT_LENGTH),
});

export type DeviceFault = z.infer<typeof deviceFaultSchema>;

const STATES: Record<DeviceFault['state'], string> = {
  down: 'is not working',
  recovered: 'works again, after this failure a moment ago',
  corrupt: 'has sent corrupt frames, which were dropped',
  advice: 'needs attention',
  changed: 'does not have the lens that it was calibrated with',
};

export function describeFault({ kind, device, state, detail }: DeviceFault): string {
  return `${kind === 'sensor' ? 'Sensor' : 'Projector'} ${device} ${STATES[state]}. ${detail}`.trimEnd();
}
