import { type Declaration, type Kept, NO_CONTROLS, valuesOf } from '../../../shared/game/controls.js';
import type { ControlsReport } from '../../../shared/protocol/library.js';

/** What is known of one experience between its runs: its controls, how they are set, and what it has saved. */
export class GameMemory {
  /** From its last run, or from its install. */
  declaration: Declaration = NO_CONTROLS;

  constructor(
    public kept: Kept = { settings: {}, saved: {} },
    private readonly onChange: () => void = () => {},
  ) {}

  get report(): Omit<ControlsReport, 'experience'> {
    const { declaration, kept } = this;
    const settings = valuesOf(declaration.settings, kept.settings);
    return { settings, actions: Object.keys(declaration.actions), saved: kept.saved, declaration };
  }

  declare(declaration: Declaration): void {
    this.declaration = declaration;
    this.onChange();
  }

  keep(change: Partial<Kept>): void {
    this.kept = { ...this.kept, ...change };
    this.onChange();
  }
}
