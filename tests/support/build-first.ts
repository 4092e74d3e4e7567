import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Tests run the build, so it must be current however Vitest was started. An import would be taken from that build. */
export default function buildFirst() {
  const script = fileURLToPath(new URL('../../scripts/setup/ensure-built.js', import.meta.url));
  execFileSync(process.execPath, [script], { stdio: 'inherit' });
}
