import { z } from 'zod';
import {
  type NetworkProjector,
  networkProjectorSchema,
  type Schedule,
  scheduleSchema,
} from '../../shared/protocol/schedule.js';
import type { SetAside } from './set-aside.js';
import type { Site } from './site.js';
import { StoredValue } from './stored-value.js';
import type { StoredFormat } from './versioned-json.js';

export type ProjectorList = { projectors: NetworkProjector[] };

const SCHEDULE_FORMAT: StoredFormat<Schedule> = { name: 'roomlight-schedule', version: 1, schema: scheduleSchema };
const PROJECTORS_FORMAT: StoredFormat<ProjectorList> = {
  name: 'roomlight-projectors',
  version: 1,
  schema: z.object({ projectors: z.array(networkProjectorSchema) }),
};

export function openSchedule(site: Site, setAside?: SetAside): Promise<StoredValue<Schedule>> {
  const empty: Schedule = {
    isOn: false,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC',
    entries: [],
    closures: [],
    warmUpMinutes: 15,
    afterHoursMinutes: 120,
    checksBeforeOpening: true,
    mayMend: false,
  };
  const loss = 'The schedule is off, so nothing switches the room on or off.';
  return StoredValue.open({ path: site.path('schedule.json'), format: SCHEDULE_FORMAT, empty, loss }, setAside);
}

/** With the secrets, because of the passwords. */
export function openProjectors(site: Site, setAside?: SetAside): Promise<StoredValue<ProjectorList>> {
  const loss = 'No projector is switched on or off until you add it again.';
  const path = site.path('secrets/projectors.json');
  return StoredValue.open(
    { path, format: PROJECTORS_FORMAT, empty: { projectors: [] }, loss, isSecret: true },
    setAside,
  );
}
