import { problem } from '../../../calibration/quality/problems.js';
import type { CalibrationReport, Problem } from '../../../shared/rig/report.js';
import type { Rig } from '../../../shared/rig/rig.js';

/** Leaving out a bit of the rows halves them, so pixels come out twice as tall. No real signal is stretched this far. */
const MAX_STRETCH = 1.7;
const UNDECODED = ['projector-unseen', 'no-fit'];

/**
 * An Acquire with a smaller projector leaves the last images of the one before, which do no harm. A file that states too
 * small a projector looks the same, until its images do not decode. `suspects` are the projectors that have such images.
 */
export function wrongSizes(suspects: string[], { problems }: CalibrationReport, rig: Rig | undefined): Problem[] {
  return suspects.flatMap((name) => {
    const lens = rig?.projectors.find((each) => each.name === name)?.lens;
    const isWrong = lens
      ? lens.fx / lens.fy > MAX_STRETCH
      : problems.some(({ code, devices }) => UNDECODED.includes(code) && devices[0] === name);
    const message = `Projector ${name} has more stripe images than its stated size calls for, and they do not decode at that size, so they probably do not belong to this XML file.`;
    return isWrong ? [problem('wrong-size', 'fail', [name], message)] : [];
  });
}
