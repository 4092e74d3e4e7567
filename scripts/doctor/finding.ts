/** `fail` is kept for what was asked for by name, since no computer has every kind of device. */
export interface Finding {
  subject: string;
  status: 'ok' | 'warn' | 'fail';
  message: string;
}
