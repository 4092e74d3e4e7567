// Solving takes seconds, and the master must keep answering meanwhile.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { type ThreadPort, threadEndpoint } from '../../../shared/protocol/thread-endpoint.js';
import { readRoomFile } from '../../formats/import/read-room.js';
import { rebuildRoom } from './rebuild-room.js';
import { solveSite } from './solve-site.js';

const solver = { solveSite, rebuildRoom, readRoomFile };

export type Solver = typeof solver;

expose(solver, threadEndpoint(parentPort as ThreadPort));
