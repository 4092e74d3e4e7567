import { z } from 'zod';
import type { CalibrationReport } from '../../shared/rig/report.js';
import { nameSchema } from '../../shared/validation.js';
import type { StoredFormat } from './versioned-json.js';

const figure = z.number().nullable();
const pair = z.tuple([nameSchema, nameSchema]);
/** JSON has no word for a figure that is not finite. */
const sigma = figure.transform((value) => value ?? Number.POSITIVE_INFINITY);

export const REPORT_FORMAT: StoredFormat<CalibrationReport> = {
  name: 'roomlight-report',
  version: 1,
  schema: z.object({
    verdict: z.enum(['pass', 'warn', 'fail']),
    projectors: z.array(
      z.object({
        name: nameSchema,
        medianPx: figure,
        medianMm: figure,
        p95Mm: figure,
        fitMm: z.number().optional(),
        edgeDoubtMm: z.number().optional(),
        p25Px: figure,
        points: z.number(),
        coverage: z.number(),
        outlierShare: z.number(),
        uncertainty: z.object({ focalPercent: sigma, centrePx: sigma, positionMm: sigma }).nullable(),
        errorMapMm: z.array(z.array(figure)),
      }),
    ),
    overlaps: z.array(z.object({ projectors: pair, points: z.number(), medianMm: z.number(), p95Mm: z.number() })),
    links: z.array(z.object({ sensors: pair, inliers: z.number(), inSpanningTree: z.boolean() })),
    problems: z.array(
      z.object({
        code: z.string(),
        severity: z.enum(['warn', 'fail']),
        devices: z.array(z.string()),
        message: z.string(),
        remedy: z.string(),
      }),
    ),
  }),
};
