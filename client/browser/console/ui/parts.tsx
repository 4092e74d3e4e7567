import type { ComponentChildren, VNode } from 'preact';
import type { Problem, Verdict } from '../../../../shared/rig/report.js';
import { titleOf } from '../state.js';
import { Icon, type IconName } from './icon.js';

/** Each tone has its own shape and word as well as its colour. */
export type Tone = Verdict | 'info';

interface ScreenProps {
  title: string;
  /** What to do here now. */
  lead: ComponentChildren;
  actions?: ComponentChildren;
  /** For a screen whose main part is a view that takes the remaining height. */
  fills?: boolean;
  children: ComponentChildren;
}

export function Screen({ title, lead, actions, fills, children }: ScreenProps): VNode {
  return (
    <div class={`screen ${fills ? 'fills' : ''}`}>
      <div class="screen-head">
        <div>
          <h1 tabIndex={-1}>{title}</h1>
          <p aria-live="polite">{lead}</p>
        </div>
        <div class="row">{actions}</div>
      </div>
      {children}
    </div>
  );
}

export function Card(props: { title?: string; aside?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <section class="card stack" aria-label={props.title}>
      {props.title && (
        <div class="card-head">
          <h2>{props.title}</h2>
          {props.aside}
        </div>
      )}
      {props.children}
    </section>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={tone} />
      {children}
    </span>
  );
}

export const VERDICT_WORDS: Record<Verdict, string> = { pass: 'Pass', warn: 'Warning', fail: 'Failed' };

export function Empty(props: { icon: IconName; title: string; text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      {props.children && <div class="row">{props.children}</div>}
    </div>
  );
}

interface CalloutProps {
  tone: Tone;
  title: ComponentChildren;
  children?: ComponentChildren;
  action?: ComponentChildren;
}

export function Callout({ tone, title, children, action }: CalloutProps): VNode {
  return (
    <div class={`callout ${tone}`}>
      <Icon name={tone} />
      <div>
        <b>{title}</b>
        {children && <p>{children}</p>}
      </div>
      {action}
    </div>
  );
}

export function ProblemCallout(props: { problem: Omit<Problem, 'code'>; action?: ComponentChildren }): VNode {
  const { severity, devices, message, remedy } = props.problem;
  // Messages use the names that units join with.
  const labels = devices.filter((device) => titleOf(device) !== device).map(titleOf);
  const title = (
    <>
      <span class="unseen">{VERDICT_WORDS[severity]}: </span>
      {labels.length > 0 && `${labels.join(', ')}: `}
      {message}
    </>
  );
  return (
    <Callout tone={severity} title={title} action={props.action}>
      {remedy}
    </Callout>
  );
}

export const Problems = ({ problems }: { problems: Problem[] }): VNode => (
  <>
    {problems
      .toSorted((a, b) => Number(b.severity === 'fail') - Number(a.severity === 'fail'))
      .map((problem) => (
        <ProblemCallout key={problem.message} problem={problem} />
      ))}
  </>
);

export function Figures({ figures }: { figures: Record<string, string> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const Swatch = ({ color }: { color: string }): VNode => <i class="swatch" style={{ background: color }} />;
