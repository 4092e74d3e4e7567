/** Tests run the build, so it must be current however Vitest was started. */
export default async function buildFirst() {
  await import('../../scripts/setup/ensure-built.js');
}
