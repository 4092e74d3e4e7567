/** The signs of life of one projector's page, for whoever must restart it. */
export class PageLife {
  state: 'loading' | 'open' | 'gone' = 'loading';
  signs = 0;
  readonly firstSign: Promise<void>;
  private onSign!: () => void;

  constructor() {
    this.firstSign = new Promise((resolve) => (this.onSign = resolve));
  }

  /** It asked for its file, or said something over its socket. */
  note(state = this.state): void {
    this.state = state;
    this.signs++;
    this.onSign();
  }

  /** A page that reloads has asked for its file before its socket closes. */
  noteClosed(): void {
    if (this.state === 'open') this.note('gone');
  }
}
