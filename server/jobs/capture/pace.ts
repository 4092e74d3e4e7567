/** Roughly how many seconds each stage takes. Only their proportions count: a job measures its own pace. */
const SECONDS = { scan: 3, probe: 1.3, round: 5.5, colours: [1.8, 0.4], solve: [3, 1] };
/** Until the flashes have shown the overlaps, a large room is taken to need this many rounds. */
const USUAL_ROUNDS = 4;

export interface StageStarts {
  probe(index: number): number;
  round(index: number): number;
  colours: number;
  solve: number;
}

/** How much of a calibration is done when each stage begins. The rounds share one span, however many they turn out to be. */
export function stageStarts(projectors: number, rounds = 1): StageStarts {
  const expected = Math.min(projectors, USUAL_ROUNDS);
  const probed = SECONDS.scan + projectors * SECONDS.probe;
  const striped = probed + expected * SECONDS.round;
  const coloured = striped + SECONDS.colours[0] + expected * SECONDS.colours[1];
  const total = coloured + SECONDS.solve[0] + projectors * SECONDS.solve[1];
  return {
    probe: (index) => (SECONDS.scan + index * SECONDS.probe) / total,
    round: (index) => (probed + ((striped - probed) * index) / rounds) / total,
    colours: striped / total,
    solve: coloured / total,
  };
}
