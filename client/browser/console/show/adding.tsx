import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import type { EditedShow } from '../../../../shared/protocol/library.js';
import type { Room } from '../../../../shared/room/room.js';
import { BUILT_IN_MEDIA, MAX_MEDIA_BYTES, MEDIA_ENDINGS, mediaKindOf } from '../../../../shared/shows/media.js';
import { SHOW_LIMITS } from '../../../../shared/shows/show-file.js';
import { withQuery } from '../api.js';
import { upload } from '../library/upload.js';
import { post } from '../state.js';
import { Button } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Select } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { announce, attempt } from '../ui/notices.js';
import { Card } from '../ui/parts.js';
import { percent, sentenceCase } from '../words.js';
import {
  edit,
  edited,
  editLayer,
  layerIndex,
  layerNow,
  open,
  stemOf,
  take,
  titleOfLayer,
  unusedName,
} from './draft.js';
import { placesOf } from './places.js';

const FIRST_SHOW = 'My show';
const BUILT_IN = ['ripples', 'outline', 'trails', 'silk', 'wash'].map((name) => `${BUILT_IN_MEDIA}${name}.fs`);
const ACCEPTED = [...Object.values(MEDIA_ENDINGS).flat(), 'vs'].map((ending) => `.${ending}`).join();

/** The places that the next layer goes on. */
export const picked = signal<string[]>([]);
const uploading = signal<{ share: number; stop: AbortController } | null>(null);

export function togglePlace(word: string): void {
  layerIndex.value = null;
  picked.value = picked.value.includes(word) ? picked.value.filter((each) => each !== word) : [...picked.value, word];
}

async function showToEdit(): Promise<EditedShow> {
  if (!edited.value) take(await post<EditedShow>('show/new', { name: FIRST_SHOW }));
  return edited.value as EditedShow;
}

async function addLayer(media: string, on: string[]): Promise<void> {
  await showToEdit();
  picked.value = [];
  await edit(({ scenes }, { layers }) => {
    if (layers.length >= SHOW_LIMITS.layers) throw new Error(`A scene has at most ${SHOW_LIMITS.layers} layers.`);
    const name = unusedName(
      stemOf(media),
      scenes.flatMap((scene) => scene.layers.map(titleOfLayer)),
    );
    // A picture is more often a logo, which must be whole, than a backdrop.
    layerIndex.value = layers.push({ name, on, media, fit: mediaKindOf(media) === 'image' ? 'contain' : 'cover' }) - 1;
  });
}

/** Sends files to the show. They become a layer on the places that are picked, or else the chosen layer's file. */
export async function addFiles(files: File[]): Promise<void> {
  if (uploading.value) throw new Error('Wait for the upload that is under way.');
  const large = files.find(({ size }) => size > MAX_MEDIA_BYTES);
  if (large) throw new Error(`${large.name} is over the limit of ${MAX_MEDIA_BYTES / 2 ** 30} GB.`);
  const [on, stop, stored] = [picked.value, new AbortController(), [] as string[]];
  const swapped = on.length === 0 && layerNow();
  const { name } = await showToEdit();
  const onProgress = (share: number): void => {
    uploading.value = { share, stop };
  };
  try {
    onProgress(0);
    for (const file of files)
      stored.push(
        (
          await upload<{ file: string }>(
            withQuery('show/file', { name, file: file.name }),
            file,
            onProgress,
            stop.signal,
          )
        ).file,
      );
  } finally {
    uploading.value = null;
  }
  // What comes with a shader is its vertex stage or its pictures.
  const media = stored.find((file) => mediaKindOf(file) === 'shader') ?? stored.find(mediaKindOf);
  const isSameShow = edited.value?.name === name;
  if (media && isSameShow && on.length > 0) return addLayer(media, on);
  if (media && swapped && swapped.media === layerNow()?.media) return editLayer({ media, inputs: undefined });
  if (isSameShow) await open(name);
  announce(`${stored.join(', ')} is in the show. Tap surfaces, and choose it from the list.`);
}

export function AddCard({ room }: { room: Room }): VNode {
  const on = picked.value;
  const files = [...new Set([...(edited.value?.files.filter(mediaKindOf) ?? []), ...BUILT_IN])];
  const titleOf = (file: string): string =>
    BUILT_IN.includes(file) ? `${sentenceCase(stemOf(file))} (built in)` : file;
  const sent = uploading.value;
  return (
    <Card title="Add a layer">
      <Select
        label="On"
        options={{ '': 'Tap surfaces, or choose here', ...placesOf(room) }}
        value=""
        onChange={togglePlace}
      />
      {on.length > 0 && (
        <div class="row">
          {on.map((word) => (
            <Button
              key={word}
              icon="close"
              needs="nothing"
              label={`Leave out ${word}`}
              onPress={() => togglePlace(word)}
            >
              {word}
            </Button>
          ))}
        </div>
      )}
      {sent ? (
        <div class="row">
          <progress aria-label={`Upload, ${percent(sent.share)}`} max={1} value={sent.share} />
          <Button icon="close" needs="nothing" onPress={() => sent.stop.abort()}>
            Cancel
          </Button>
        </div>
      ) : (
        <label class={`button ${on.length > 0 ? 'primary' : ''}`}>
          <Icon name="upload" />
          Choose or drop a file
          <input
            class="unseen"
            type="file"
            multiple
            accept={ACCEPTED}
            onChange={({ currentTarget: input }) => {
              const chosen = [...(input.files ?? [])];
              if (chosen.length > 0) void attempt(() => addFiles(chosen));
              input.value = '';
            }}
          />
        </label>
      )}
      {on.length > 0 && (
        <Select
          label="Or use"
          options={{
            '': 'A file that is here already',
            ...Object.fromEntries(files.map((file) => [file, titleOf(file)])),
          }}
          value=""
          onChange={(file) => attempt(() => addLayer(file, on))}
        />
      )}
    </Card>
  );
}

/** The show's own files that no layer uses, which only take up the disk. */
export function SpareFiles({ show: { name, show, files } }: { show: EditedShow }): VNode | null {
  const used = show.scenes.flatMap(({ layers }) =>
    layers.flatMap(({ media, inputs = {} }) => [media, ...Object.values(inputs)]),
  );
  const spare = files.filter((file) => mediaKindOf(file) && !file.startsWith(BUILT_IN_MEDIA) && !used.includes(file));
  if (spare.length === 0) return null;
  const remove = (file: string): void =>
    ask({
      title: `Delete ${file}?`,
      body: <p>It is deleted from the master’s disk.</p>,
      action: 'Delete',
      isDangerous: true,
      onConfirm: () => post('show/remove-file', { name, file }),
    });
  return (
    <Card title="Files in no layer">
      <ul class="list">
        {spare.map((file) => (
          <li key={file}>
            <span>{file}</span>
            <Button icon="bin" look="quiet" needs="master" label={`Delete ${file}`} onPress={() => remove(file)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
