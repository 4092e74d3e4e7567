// Builds the room while another thread judges the rig.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { type ThreadPort, threadEndpoint } from '../../../shared/protocol/thread-endpoint.js';
import { loadOpenCv } from '../../reconstruction/planes/opencv.js';
import { modelRoom } from './model-room.js';

expose({ modelRoom }, threadEndpoint(parentPort as ThreadPort));
// The thread is started early, so that this is done by the time that there is a rig.
loadOpenCv();
