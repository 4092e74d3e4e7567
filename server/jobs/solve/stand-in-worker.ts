// Does for a saved capture what a unit does in a live room.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { fitProjector } from '../../../calibration/projector/fit-projector.js';
import { registerPair } from '../../../calibration/registration/register-pair.js';
import { type ThreadPort, threadEndpoint } from '../../../shared/protocol/thread-endpoint.js';
import { decodeSightings } from './decode-sightings.js';

const work = { decodeSightings, fitProjector, registerPair };

export type StandInWork = typeof work;

expose(work, threadEndpoint(parentPort as ThreadPort));
