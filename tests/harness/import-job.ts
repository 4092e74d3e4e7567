// Imports one room's file, and prints what that cost and found.
import { readRoomFile } from '../../server/formats/import/read-room.js';
import { groupBy } from '../../shared/math/statistics.js';
import { memoryOf } from './memory.js';

const { surfaces } = await readRoomFile(process.argv[2]);
const { userCPUTime, systemCPUTime } = process.resourceUsage();
const labels = [...groupBy(surfaces, ({ label }) => label)].map(([label, all]) => `${all.length} ${label}`).join(', ');
console.log(
  JSON.stringify({
    seconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: Math.round(memoryOf(process.pid).peakMegabytes),
    labels,
  }),
);
