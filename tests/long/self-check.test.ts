import { expect, onTestFinished, test } from 'vitest';
import { MasterClient } from '../../client/node/master/master-client.js';
import { median } from '../../shared/math/statistics.js';
import { install } from '../../simulator/installation.js';
import { trueMissesPx, withProjectorTurned } from '../harness/knocks.js';
import { startLiveRoom } from '../harness/live-room.js';
import { roomlight, scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();

test('a projector that has turned by 3 px is found, and is mended only if that is allowed and the room is empty', async () => {
  const installation = install({ sensor: 'kinect-v1', units: 1 });
  const room = await startLiveRoom(installation, scratch(), { experience: 'test-grid' });
  onTestFinished(() => room.close());
  const { master, simulation, url } = room;
  await master.jobs.calibrate();
  const { rig } = master.model;

  const knocked = withProjectorTurned(installation, 0, [0, 3, 0]);
  simulation.rearrange(knocked);
  expect(JSON.parse((await roomlight('self-check', '--master', url.href, '--json')).stdout)).toMatchObject({
    projectors: [{ state: 'shifted', shiftPx: expect.closeTo(3.2, 0) }],
    mends: [{ isMended: false, reason: expect.stringContaining('has not allowed') }],
  });
  expect(master.status.alerts).toMatchObject([{ code: 'projector-shifted' }]);

  await new MasterClient(url).ask('/api/schedule', { mayMend: true });
  simulation.enter({ strolls: false });
  expect((await master.selfCheck.run()).mends).toMatchObject([{ reason: expect.stringContaining('someone is in') }]);
  expect(master.model.rig).toBe(rig);

  simulation.leave();
  expect(await master.selfCheck.run()).toMatchObject({
    projectors: [{ state: 'steady' }],
    mends: [{ isMended: true }],
  });
  expect(median(trueMissesPx(knocked, 0, rig))).toBeGreaterThan(2.5);
  expect(median(trueMissesPx(knocked, 0, master.model.rig))).toBeLessThan(1);
  expect(master.status.alerts).toMatchObject([{ code: 'unit-mended' }]);
});
