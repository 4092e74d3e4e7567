import { table } from '../terminal.js';

/** `fail` is kept for what was asked for by name, since no computer has every kind of device. */
export interface Finding {
  subject: string;
  status: 'ok' | 'warn' | 'fail';
  message: string;
}

const LABELS = { ok: 'ok', warn: 'note', fail: 'FAILED' };

export const verdictOf = (findings: Finding[]): 'pass' | 'warn' | 'fail' =>
  (['fail', 'warn'] as const).find((worst) => findings.some(({ status }) => status === worst)) ?? 'pass';

export const describeFindings = (findings: Finding[]): string =>
  table(findings.map(({ status, subject, message }) => [LABELS[status], subject, message]));
