// npm runs this after `npm install`, and again in `sudo npm link`, where a new build would leave `dist` to root.
import { existsSync, readFileSync } from 'node:fs';
import { BUILD_STAMP, sourceFingerprint } from './fingerprint.js';

if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== sourceFingerprint()) await import('./build.js');
