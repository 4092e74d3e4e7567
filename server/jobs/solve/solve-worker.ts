// Solving, importing, planning and exporting take seconds, and the master must keep answering meanwhile.

import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { zipSync } from 'fflate';
import { planUnits } from '../../../shared/planning/plan-units.js';
import { hangingSheet } from '../../../shared/planning/sheet.js';
import { type ThreadPort, threadEndpoint } from '../../../shared/protocol/thread-endpoint.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { exportAs } from '../../formats/export/export-site.js';
import { readRoomFile } from '../../formats/import/read-room.js';
import { Ensemble } from '../../formats/toolkit/read-ensemble.js';
import { relevel } from '../../reconstruction/corrections.js';
import { rollBackSite } from '../../site/stored-site.js';
import { rebuildRoom } from './rebuild-room.js';
import { solveSite } from './solve-site.js';

const readRigFile = async (path: string): Promise<Rig> => (await Ensemble.read(path)).rig();

const solver = {
  solveSite,
  rebuildRoom,
  readRigFile,
  readRoomFile,
  relevel,
  planUnits,
  hangingSheet,
  exportAs,
  rollBackSite,
  zip: zipSync,
};

export type Solver = typeof solver;

expose(solver, threadEndpoint(parentPort as ThreadPort));
