import { type Declaration, type Kept, NO_CONTROLS, valuesOf } from '../../../shared/game/controls.js';
import type { LaidProps } from '../../../shared/mapping/layout/props.js';
import type { ControlsReport } from '../../../shared/protocol/library.js';

/** What is known of one experience between its runs: its controls, how they are set, and what it has saved. */
export class GameMemory {
  /** From its last run, or from its install. */
  declaration: Declaration = NO_CONTROLS;
  /** From its last run. Null for a game that has none. */
  props: LaidProps | null = null;
  /** Under `dev`, the fields of its state that JSON cannot show. */
  exactFields: Record<string, string> = {};

  constructor(
    public kept: Kept = { settings: {}, saved: {} },
    private readonly onChange: () => void = () => {},
  ) {}

  get report(): Omit<ControlsReport, 'experience'> {
    const { declaration, kept } = this;
    const settings = valuesOf(declaration.settings, kept.settings);
    return { settings, actions: Object.keys(declaration.actions), saved: kept.saved, declaration };
  }

  learn(facts: Partial<Pick<GameMemory, 'declaration' | 'props' | 'exactFields'>>): void {
    Object.assign(this, facts);
    this.onChange();
  }

  keep(change: Partial<Kept>): void {
    this.kept = { ...this.kept, ...change };
    this.onChange();
  }
}
