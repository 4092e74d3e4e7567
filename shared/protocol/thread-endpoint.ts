/** A Node worker or its parent port. */
export interface ThreadPort {
  postMessage(message: unknown, transfer?: never[]): void;
  on(event: 'message', listener: (data: unknown) => void): unknown;
  off(event: 'message', listener: (data: unknown) => void): unknown;
}

export interface ThreadEndpoint {
  postMessage(message: unknown, transfer?: unknown[]): void;
  addEventListener(type: string, listener: unknown): void;
  removeEventListener(type: string, listener: unknown): void;
}

/** Gives a Node thread the browser's event interface, which comlink expects. Its own adapter has no usable types. */
export function threadEndpoint(port: ThreadPort): ThreadEndpoint {
  const wrappers = new Map<unknown, (data: unknown) => void>();
  return {
    postMessage: (message, transfer) => port.postMessage(message, transfer as never[]),
    addEventListener(_type, listener) {
      const wrapper = (data: unknown): void => (listener as (event: { data: unknown }) => void)({ data });
      wrappers.set(listener, wrapper);
      port.on('message', wrapper);
    },
    removeEventListener(_type, listener) {
      const wrapper = wrappers.get(listener);
      if (wrapper) port.off('message', wrapper);
      wrappers.delete(listener);
    },
  };
}
