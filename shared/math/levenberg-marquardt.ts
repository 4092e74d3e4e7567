import { NormalEquations } from './normal-equations.js';

export interface LeastSquaresProblem<State> {
  unknowns: number;
  /** Returns the cost of `state`, and linearises it into `equations`. */
  evaluate(state: State, equations: NormalEquations): number;
  step(state: State, delta: number[]): State;
}

export interface Minimum<State> {
  state: State;
  cost: number;
  converged: boolean;
  /** Linearised at the minimum, so their inverse is its covariance. */
  equations: NormalEquations;
}

const SETTLED_COST_CHANGE = 3e-5;
const MAX_DAMPING = 1e4;

export function minimise<State>(problem: LeastSquaresProblem<State>, start: State, maxSteps = 40): Minimum<State> {
  const linearise = (state: State): Minimum<State> => {
    const equations = new NormalEquations(problem.unknowns);
    return { state, cost: problem.evaluate(state, equations), equations, converged: false };
  };
  let current = linearise(start);
  let damping = 1e-7;
  for (let steps = 0; steps < maxSteps && !current.converged; steps++) {
    const delta = current.equations.solve(damping);
    // Most steps are taken, so each is linearised at once.
    const candidate = delta && linearise(problem.step(current.state, delta));
    const cost = candidate?.cost ?? Number.POSITIVE_INFINITY;
    const settled = Math.abs(current.cost - cost) <= SETTLED_COST_CHANGE * current.cost;
    if (candidate && cost < current.cost) {
      current = candidate;
      damping /= 10;
    } else {
      damping = Math.max(damping * 100, 1e-6);
    }
    current.converged = settled || damping > MAX_DAMPING;
  }
  return current;
}
