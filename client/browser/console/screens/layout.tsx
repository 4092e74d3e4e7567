import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { PreviewState } from '../../../../shared/mapping/layout/preview.js';
import type { Room } from '../../../../shared/room/room.js';
import { FRAGILE, KEEP_OUT } from '../../../../shared/room/tags.js';
import { useAnswer } from '../hooks.js';
import { ITEM_LOOKS, ItemBoxes, lookOf } from '../layout/item-boxes.js';
import { listenForMending, turnOf } from '../layout/mending.js';
import { useLayout } from '../layout/use-layout.js';
import { tagsLayer } from '../room/layers.js';
import { Legend, RoomStage } from '../room/room-stage.js';
import { model } from '../state.js';
import { Button, FileButton, NextLink } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Select } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { Card, Empty, Screen, Swatch } from '../ui/parts.js';
import { sentenceCase } from '../words.js';

const TITLE = 'Layout';
/** What fits in one request to the master. */
const MAX_FILE_BYTES = 48 * 1024;
const SEEDS = 2 ** 31;
/** No example's file can have this name. */
const OWN_PROPS = '/props';

export function LayoutScreen(): VNode {
  const { room } = model.value;
  if (room) return <Mending room={room} />;
  return (
    <Screen title={TITLE} lead="Lay a game’s props out in the room, and mend what does not fit.">
      <Empty icon="layout" title="There is no room to lay out yet" text="Calibrate, or import a room, first.">
        <NextLink to="calibrate">Calibrate</NextLink>
      </Empty>
    </Screen>
  );
}

const redCount = ({ items }: PreviewState): number => items.filter(({ valid }) => !valid).length;
const redWords = (state: PreviewState): string =>
  redCount(state) === 1 ? '1 item is not valid.' : `${redCount(state)} items are not valid.`;

function leadFor(state: PreviewState): string {
  if (state.items.length === 0) return 'Open a layout file, or try an example.';
  if (redCount(state) > 0)
    return `${state.isConfirmed ? 'Stored with the site. ' : ''}${redWords(state)} Drag each named red box to a better place.`;
  const { isConfirmed, props, items } = state;
  if (!props)
    return isConfirmed ? 'This layout is stored with the site.' : 'Every item is valid. Confirm to store the layout.';
  const game = sentenceCase(props.experience);
  const missing = props.names.filter((name) => !items.some((item) => item.name === name));
  const rest = missing.length > 0 ? ` It places these by itself: ${missing.join(', ')}.` : '';
  return isConfirmed
    ? `This layout is stored, and ${game} keeps its props here.${rest}`
    : `Every item is valid. Confirm, and ${game} will keep its props here.${rest}`;
}

async function contentsOf(file: File): Promise<object> {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is over ${MAX_FILE_BYTES / 1024} KB. Use "roomlight place --save" for it.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return { file: { name: file.name, text: new TextDecoder(encoding).decode(bytes) } };
}

function Mending({ room }: { room: Room }): VNode {
  const { state, send, move } = useLayout();
  const { items, isConfirmed, hasConfirmed, isProjected, props } = state;
  const examples = useAnswer<{ examples: string[] }>('layout/examples').answer?.examples ?? [];
  const [chosen, choose] = useState(-1);
  const boxes = useMemo(() => new ItemBoxes(items, chosen), [JSON.stringify(items), chosen]);
  const tags = useMemo(() => tagsLayer(room.tags.filter(({ name }) => name === FRAGILE || name === KEEP_OUT)), [room]);
  const shown = useRef(boxes);
  shown.current = boxes;

  const propose = (request: object): Promise<unknown> => {
    choose(-1);
    return send('propose', request);
  };
  const confirm = (): unknown =>
    redCount(state) === 0
      ? send('confirm', {})
      : ask({
          title: redWords(state),
          body: <p>Games are told so, and may leave out what is red.</p>,
          action: 'Confirm anyway',
          onConfirm: () => send('confirm', { despiteRed: true }),
        });
  const rows = items
    .map((item, index) => ({ item, index }))
    .sort((a, b) => Number(a.item.valid) - Number(b.item.valid));
  const isEmpty = items.length === 0;
  return (
    <Screen
      fills
      title={TITLE}
      lead={leadFor(state)}
      actions={
        <>
          <Button
            icon="unit"
            pressed={isProjected}
            disabled={isEmpty}
            onPress={() => send('project', { on: !isProjected })}
          >
            Show in the room
          </Button>
          <Button icon="tick" look="primary" disabled={isEmpty || isConfirmed} onPress={confirm}>
            Confirm
          </Button>
        </>
      }
    >
      <div class="split">
        <RoomStage
          room={room}
          inColor
          layers={{ tags, boxes }}
          onView={(view) => listenForMending(view, { boxes: () => shown.current, choose, move })}
        >
          <Legend entries={Object.values(ITEM_LOOKS)} />
        </RoomStage>
        <div class="side">
          <Card title={props ? `Props of ${sentenceCase(props.experience)}` : 'Source'}>
            <div class="pairs">
              <FileButton accept=".json,application/json" onFile={async (file) => propose(await contentsOf(file))}>
                Open a file
              </FileButton>
              <Button icon="again" disabled={isEmpty} onPress={() => propose({ seed: (state.seed + 1) % SEEDS })}>
                Shuffle
              </Button>
            </div>
            <Select
              label="Example"
              options={{
                '': 'Try an example',
                ...(props && { [OWN_PROPS]: 'The game’s own props' }),
                ...Object.fromEntries(examples.map((name) => [name, sentenceCase(name)])),
              }}
              value=""
              onChange={(source) =>
                source && attempt(() => propose(source === OWN_PROPS ? { props: true } : { example: source }))
              }
            />
            {hasConfirmed && !isConfirmed && (
              <Button icon="undo" onPress={() => send('revert', {})}>
                Back to the confirmed layout
              </Button>
            )}
            {isConfirmed && props && <Button onPress={() => send('release', {})}>Let the game choose again</Button>}
          </Card>
          {!isEmpty && (
            <Card title="Items">
              <p class="subtitle">Drag a box to move it. Arrow keys nudge the chosen one, and R turns it.</p>
              <div class="pairs">
                {[1, -1].map((steps) => {
                  const turn = turnOf(items, chosen, steps);
                  return (
                    <Button key={steps} disabled={!turn} onPress={() => turn && move(turn)}>
                      {steps > 0 ? 'Turn it left' : 'Turn it right'}
                    </Button>
                  );
                })}
              </div>
              <ul class="choices">
                {rows.map(({ item, index }) => (
                  <li key={index}>
                    <button
                      type="button"
                      class={lookOf(item)}
                      aria-pressed={index === chosen}
                      onClick={() => choose(index)}
                    >
                      <Swatch color={ITEM_LOOKS[lookOf(item)].color} />
                      <span>
                        {item.name}
                        <small>{item.valid ? ITEM_LOOKS[item.need].name : item.reason}</small>
                      </span>
                    </button>
                  </li>
                ))}
              </ul>
            </Card>
          )}
        </div>
      </div>
    </Screen>
  );
}
