import type { VNode } from 'preact';
import type { Room } from '../../../../shared/room/room.js';
import { SHOW_LIMITS, type ShowFile, type ShowScene } from '../../../../shared/shows/show-file.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field, NumberField, Select } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { Card } from '../ui/parts.js';
import { edit, layerIndex, sceneIndex, unusedName } from './draft.js';
import { placesOf } from './places.js';

const choose = (index: number, change: (show: ShowFile) => unknown = () => {}): Promise<void> => {
  [sceneIndex.value, layerIndex.value] = [index, null];
  return edit(change);
};

/** Mends what leads to a scene that has another name now, or is gone. */
function redirect({ scenes }: ShowFile, from: string, to?: string): void {
  for (const scene of scenes) {
    if (scene.next === from) scene.next = to;
    const touches = Object.entries(scene.touch ?? {}).map(([place, target]) => [place, target === from ? to : target]);
    scene.touch &&= Object.fromEntries(touches.filter(([, target]) => target));
  }
}

export function SceneCard({ show, scene, room }: { show: ShowFile; scene: ShowScene; room: Room }): VNode {
  const names = show.scenes.map(({ name }) => name);
  const index = sceneIndex.value;
  const following = scene.next ?? names[(index + 1) % names.length];
  const [touched = ''] = Object.keys(scene.touch ?? {});
  const set = (change: Partial<ShowScene>): Promise<void> => edit((_, own) => Object.assign(own, change));
  const add = (): Promise<void> =>
    choose(names.length, ({ scenes }) =>
      scenes.push({ name: unusedName(`Scene ${names.length + 1}`, names), layers: [] }),
    );
  const rename = (name: string): Promise<void> =>
    edit((whole, own) => {
      redirect(whole, own.name, name);
      own.name = name;
    });
  const remove = (): void =>
    ask({
      title: `Remove ${scene.name}?`,
      body: <p>Its layers go with it. Their files stay in the show.</p>,
      action: 'Remove',
      isDangerous: true,
      onConfirm: () =>
        choose(Math.max(0, index - 1), (whole) => redirect(whole, whole.scenes.splice(index, 1)[0].name)),
    });
  /** The screen edits the first of a scene's touches, and keeps any others that its file has. */
  const setTouch = (place: string, target: string): Partial<ShowScene> => {
    const { [touched]: _, ...others } = scene.touch ?? {};
    return { touch: { ...(place && { [place]: target }), ...others } };
  };
  return (
    <Card
      title="Scenes"
      aside={
        <div class="row tight">
          <Button
            icon="plus"
            look="quiet"
            label="Add a scene"
            disabled={names.length >= SHOW_LIMITS.scenes}
            onPress={add}
          />
          <Button icon="bin" look="quiet" label="Remove this scene" disabled={names.length < 2} onPress={remove} />
        </div>
      }
    >
      <div class="row">
        {names.map((name, i) => (
          <Button key={name} pressed={i === index} onPress={() => choose(i)}>
            {name}
          </Button>
        ))}
      </div>
      <details>
        <summary>Name and timing</summary>
        <div class="stack">
          <Field label="Scene name">
            <input
              key={scene.name}
              defaultValue={scene.name}
              maxLength={100}
              onChange={({ currentTarget }) => attempt(() => rename(currentTarget.value.trim() || scene.name))}
            />
          </Field>
          <div class="pairs">
            <NumberField
              label="Lasts (s)"
              range={[0.1, 1e6, 0.1]}
              value={scene.seconds}
              blank={{ meaning: 'No limit', onBlank: () => attempt(() => set({ seconds: undefined })) }}
              onChange={(seconds) => attempt(() => set({ seconds }))}
            />
            <NumberField
              label="Fades in (s)"
              range={[0, 600, 0.1]}
              value={scene.fade ?? 1}
              onChange={(fade) => attempt(() => set({ fade }))}
            />
          </div>
          <Select
            label="Also ends at a touch on"
            options={{ [touched]: touched, '': 'Nothing', ...placesOf(room) }}
            value={touched}
            onChange={(place) => attempt(() => set(setTouch(place, following)))}
          />
          <Select
            label="Then comes"
            options={Object.fromEntries(names.map((name) => [name, name]))}
            value={following}
            onChange={(next) => attempt(() => set({ next, ...(touched && setTouch(touched, next)) }))}
          />
        </div>
      </details>
    </Card>
  );
}
