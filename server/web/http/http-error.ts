/** A refusal with an HTTP status of its own. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A refusal that signing in, or signing in as someone else, would lift. */
export class TokenError extends HttpError {}
