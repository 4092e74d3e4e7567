import { execFileSync, spawnSync } from 'node:child_process';

/** The ids of the processes under this one whose command lines match. */
export function descendants(pattern, root = process.pid) {
  const all = execFileSync('ps', ['-eww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .map((line) => line.match(/^ *(\d+) +(\d+) (.*)/))
    .filter(Boolean);
  const under = (parent) =>
    all.filter(([, , ppid]) => Number(ppid) === parent).flatMap((row) => [row, ...under(Number(row[1]))]);
  return under(root)
    .filter(([, , , args]) => pattern.test(args))
    .map(([, pid]) => Number(pid));
}

/** An orphan that nobody has reaped is not. */
export function isRunning(id) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(id)], { encoding: 'utf8' }).stdout.trim());
}

/** A process can end between being listed and being killed. */
export function killIfAlive(id) {
  try {
    process.kill(id, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
