/** A wrong call or unreadable input. The command line exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The input was read, and the result is refused. The command line exits with 3. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Goes by name, because an error loses its class when it crosses a thread. */
export function exitStatusOf(error: unknown): 1 | 2 | 3 {
  const name = error instanceof Error ? error.name : '';
  if (name === 'InputError') return 2;
  return name === 'RefusedError' ? 3 : 1;
}
