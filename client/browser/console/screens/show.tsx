import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../shared/errors.js';
import type { EditedShow } from '../../../../shared/protocol/library.js';
import { POINT_PREFIX } from '../../../../shared/room/points.js';
import type { Room } from '../../../../shared/room/room.js';
import { canvasOf } from '../../../../shared/shows/canvas.js';
import { useAnswer } from '../hooks.js';
import { surfacesLayer, tagsLayer } from '../room/layers.js';
import { RoomStage } from '../room/room-stage.js';
import type { Layer, RoomHit, RoomView } from '../room/room-view.js';
import { AddCard, addFiles, picked, SpareFiles, togglePlace } from '../show/adding.js';
import { edited, layerNow, open, sceneNow, take } from '../show/draft.js';
import { LayerCard, LayerList } from '../show/layer-card.js';
import { Placer } from '../show/placer.js';
import { askForPoint, PointsCard } from '../show/points-card.js';
import { fileUrl, ScenePreview } from '../show/preview.js';
import { SceneCard } from '../show/scene-card.js';
import { model, overview, post } from '../state.js';
import { Button, NextLink } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field, Select } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { Callout, Card, Empty, Screen } from '../ui/parts.js';

const TITLE = 'Show';
const LEADS = {
  start: 'Tap surfaces, then drop a video, a picture or a shader on them.',
  picked: 'Drop a file, or tap more surfaces to spread it across them.',
  layer: 'Drag the picture or its corners on the unfolded surfaces. The wall follows.',
  point: 'Tap the room where the point goes.',
};

export function ShowScreen(): VNode {
  const { room } = model.value;
  if (room) return <Editing room={room} />;
  return (
    <Screen title={TITLE} lead="Put video, pictures and shaders on any surface.">
      <Empty icon="cube" title="There is no room yet" text="Calibration finds the surfaces that a show goes on.">
        <NextLink to="calibrate">Calibrate</NextLink>
      </Empty>
    </Screen>
  );
}

/** The one that is open stays so. At first it is the one that plays. */
function useShows(): { names: string[]; trouble: string | null } {
  const [trouble, setTrouble] = useState<string | null>(null);
  const { answer } = useAnswer<{ shows: string[] }>('shows');
  useEffect(() => {
    if (!answer) return;
    const wanted = [edited.peek()?.name, overview().game.experience, answer.shows[0]];
    open(wanted.find((name) => answer.shows.includes(name ?? '')) ?? null).then(
      () => setTrouble(null),
      (error: unknown) => setTrouble(messageOf(error)),
    );
  }, [answer]);
  return { names: answer?.shows ?? [], trouble };
}

function askForShow(): void {
  ask({
    title: 'New show',
    body: (
      <Field label="Show name">
        <input name="name" required maxLength={60} autocomplete="off" />
      </Field>
    ),
    action: 'Create',
    onConfirm: async (fields) => take(await post<EditedShow>('show/new', { name: String(fields.get('name')).trim() })),
  });
}

function pickedLayer(room: Room, words: string[]): Layer {
  const ids = canvasOf(room, words).panels.map(({ surface }) => surface.id);
  const layers = (ids.length > 0 ? ids : [null]).map((id) => surfacesLayer(room, id));
  return { objects: layers.flatMap(({ objects }) => objects), labels: layers.flatMap(({ labels = [] }) => labels) };
}

function Editing({ room }: { room: Room }): VNode {
  const { names, trouble } = useShows();
  const [show, scene, layer] = [edited.value, sceneNow(), layerNow()];
  const view = useRef<RoomView | null>(null);
  const [isPlacingPoint, setPlacingPoint] = useState(false);
  const preview = useMemo(() => show && new ScenePreview(show.name, room), [show?.name, room]);
  useEffect(() => () => preview?.close(), [preview]);
  useEffect(() => {
    preview?.show(scene?.layers ?? []);
    view.current?.requestDraw();
  }, [preview, scene]);
  const canvas = useMemo(() => layer && canvasOf(room, layer.on), [room, JSON.stringify(layer?.on)]);
  const layers = {
    preview,
    picked: useMemo(() => pickedLayer(room, picked.value), [room, picked.value]),
    points: useMemo(() => tagsLayer(room.tags.filter(({ name }) => name.startsWith(POINT_PREFIX))), [room]),
  };
  const faults = (preview?.faults.value ?? []).filter((fault) =>
    scene?.layers.some(({ media }) => fault.includes(media.replace(/\.[^.]*$/, '.'))),
  );

  const tap = (hit: RoomHit | null): void => {
    const surface = room.surfaces[hit?.surface ?? -1];
    if (hit && isPlacingPoint) askForPoint(room, hit, view.current);
    else if (surface) togglePlace(surface.id);
    setPlacingPoint(false);
  };
  /** With nothing picked, a file that is dropped on a surface goes there. */
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    const under = event.target === view.current?.canvas && room.surfaces[view.current.roomAt(event)?.surface ?? -1];
    if (files.length === 0) return;
    if (under && picked.value.length === 0) togglePlace(under.id);
    void attempt(() => addFiles(files));
  };
  const keepView = (made: RoomView): (() => void) => {
    view.current = made;
    return () => {};
  };

  return (
    <Screen
      fills
      title={TITLE}
      lead={LEADS[isPlacingPoint ? 'point' : picked.value.length > 0 ? 'picked' : layer ? 'layer' : 'start']}
      actions={
        <>
          <Button icon="plus" needs="master" onPress={askForShow}>
            New show
          </Button>
          <Button icon="play" look="primary" disabled={!show} onPress={() => post('play', { experience: show?.name })}>
            Play from the start
          </Button>
        </>
      }
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the file button does the same from a keyboard. */}
      <div class="split" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        <div class="show-views">
          {trouble && <Callout tone="fail" title={trouble} />}
          {faults.map((fault) => (
            <Callout key={fault} tone="fail" title={fault} />
          ))}
          {canvas?.unknown.map((word) => (
            <Callout key={word} tone="warn" title={`Nothing in this room is called "${word}".`} />
          ))}
          <RoomStage room={room} inColor={false} layers={layers} onTap={tap} onView={keepView} />
          {show && layer && canvas && (
            <Placer
              {...{ canvas, layer }}
              aspect={preview?.aspects.value[layer.media] ?? null}
              url={fileUrl(show.name, layer.media)}
            />
          )}
        </div>
        <div class="side show-side">
          {names.length > 1 && (
            <Select
              label="Show to edit"
              options={Object.fromEntries(names.map((name) => [name, name]))}
              value={show?.name ?? ''}
              onChange={(name) => attempt(() => open(name))}
            />
          )}
          {show && layer && canvas && <LayerCard layer={layer} size={canvas.size} show={show} />}
          <AddCard room={room} />
          {scene && scene.layers.length > 0 && (
            <Card title="Layers">
              <LayerList layers={scene.layers} />
            </Card>
          )}
          {show && scene && <SceneCard show={show.show} scene={scene} room={room} />}
          <PointsCard room={room} isPlacing={isPlacingPoint} onPlace={() => setPlacingPoint(!isPlacingPoint)} />
          {show && <SpareFiles show={show} />}
        </div>
      </div>
    </Screen>
  );
}
