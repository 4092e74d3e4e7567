/** Of one projector's turn. The rest is the ramps that measure its response. */
export const STRIPES_SHARE = 0.68;

/** Roughly how many seconds each stage takes. Only their proportions count: a job measures its own pace. */
const SECONDS = { scan: 3, turn: 8.5, colours: [2.5, 0.5], solve: [4, 2] };

/** How much of a calibration is done when each stage begins. */
export function stageStarts(projectors: number): { turn(index: number): number; colours: number; solve: number } {
  const [colours, solve] = [SECONDS.colours, SECONDS.solve].map(([once, each]) => once + each * projectors);
  const total = SECONDS.scan + projectors * SECONDS.turn + colours + solve;
  const turn = (index: number): number => (SECONDS.scan + index * SECONDS.turn) / total;
  return { turn, colours: turn(projectors), solve: 1 - solve / total };
}
