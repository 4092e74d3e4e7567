import type { VNode } from 'preact';
import { overview, post } from '../state.js';
import { Button, DismissButton } from '../ui/button.js';
import { Callout } from '../ui/parts.js';

/** The clip that is being recorded, or what became of the last one. */
export function RecordingBanner(): VNode | null {
  const { recording, note } = overview().clips;
  if (!recording) return note ? <Callout tone="info" title={note} action={<DismissButton what="clip-note" />} /> : null;
  const { name, keptSeconds, isTracked } = recording;
  const finish = (
    <Button icon="stop" look="primary" needs="master" onPress={() => post('clips/stop')}>
      Finish
    </Button>
  );
  return (
    <Callout tone={isTracked ? 'info' : 'warn'} title={`Recording ${name}`} action={finish}>
      {keptSeconds.toFixed(1)} s so far.{!isTracked && ' The player is not tracked, so the clip is not growing.'}
    </Callout>
  );
}
