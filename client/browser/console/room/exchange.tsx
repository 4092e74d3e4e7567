import type { VNode } from 'preact';
import { MAX_UPLOAD_BYTES } from '../../../../shared/protocol/overview.js';
import { download, withQuery } from '../api.js';
import { rescan } from '../jobs.js';
import { overview, post } from '../state.js';
import { Button, FileButton } from '../ui/button.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { announce } from '../ui/notices.js';
import { Card } from '../ui/parts.js';

const UNITS = { '': 'Not sure', m: 'Metres', cm: 'Centimetres', mm: 'Millimetres', in: 'Inches', ft: 'Feet' };
const UPS = { '': 'Not sure', y: 'Y', z: 'Z' };
const ROOM_FORMATS = { glb: 'Room and devices, as glTF (.glb)', obj: 'Room, as OBJ', ply: 'Room, as PLY' };
const RIG_FORMATS = { toolkit: 'Rig, as RoomAlive Toolkit XML' };

function Choice({ label, name, options }: { label: string; name: string; options: Record<string, string> }): VNode {
  return (
    <Field label={label}>
      <select name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** A JSON file may hold a whole building, and a floor plan may not say how high it is. */
function BuildingFields(): VNode {
  return (
    <>
      <Field label="Room, if it has several">
        <input name="room" placeholder="All that fit" autocomplete="off" />
      </Field>
      <Field label="Level, if it has several">
        <input name="level" placeholder="The largest" autocomplete="off" />
      </Field>
      <Field label="Height of a plan’s walls (m)">
        <input name="height" type="number" min={1} max={30} step="any" placeholder="The file’s, or 2.5" />
      </Field>
    </>
  );
}

const filledIn = (fields: FormData): Record<string, string> =>
  Object.fromEntries([...fields].filter(([, value]) => value).map(([name, value]) => [name, String(value)]));

function ImportProgress(): VNode | null {
  const { job } = overview();
  if (job?.kind !== 'import') return null;
  return (
    <label class="stack">
      {job.message}
      <progress max={1} value={job.fraction} />
    </label>
  );
}

function importFile(file: File): void {
  if (file.size > MAX_UPLOAD_BYTES)
    throw new Error(`${file.name} is over ${MAX_UPLOAD_BYTES / 2 ** 20} MB. Use "roomlight import" for it.`);
  const isRig = /\.xml$/i.test(file.name);
  ask({
    title: `Import ${file.name}`,
    body: isRig ? (
      <p>It replaces the rig. The present one is kept under Calibrate.</p>
    ) : (
      <>
        <p>
          It replaces the room model.{' '}
          {overview().hasRoom && 'Any rig and tags stay where they are, so the file must share their coordinates.'}
        </p>
        <div class="fields">
          <Choice label="Its lengths are in" name="units" options={UNITS} />
          <Choice label="Its up is" name="up" options={UPS} />
          {/json$/i.test(file.name) && <BuildingFields />}
        </div>
        <ImportProgress />
      </>
    ),
    action: 'Import',
    async onConfirm(fields, closed) {
      const { notes } = await post<{ notes: string[] }>(
        withQuery('import', { name: file.name, ...filledIn(fields) }),
        file,
        closed,
      ).catch(async (error: unknown) => {
        // Leaving stops an upload. A file that has arrived is a job, which goes on until it is cancelled.
        if (closed.aborted && overview().job?.kind === 'import') await post('cancel');
        throw error;
      });
      const news = isRig ? 'The rig is imported. Rescan to build its room.' : 'The room is imported.';
      announce([news, ...notes].join(' '), { stays: notes.length > 0 });
    },
  });
}

function exportFile(): void {
  ask({
    title: 'Export',
    body: <Choice label="Format" name="format" options={{ ...ROOM_FORMATS, ...(overview().hasRig && RIG_FORMATS) }} />,
    action: 'Download',
    onConfirm: (fields) => download(withQuery('export', filledIn(fields))),
  });
}

export function ImportButton(): VNode {
  return (
    <>
      <FileButton accept=".json,.geojson,.obj,.ply,.pcd,.gltf,.glb,.xml" onFile={importFile}>
        Import
      </FileButton>
      {overview().hasRig && (
        <Button icon="again" onPress={rescan}>
          Rescan
        </Button>
      )}
    </>
  );
}

export function ExchangeCard(): VNode {
  return (
    <Card title="Room model">
      <p class="subtitle">Rescan, with nobody in the room, after moving furniture. Tags stay.</p>
      <div class="row stretched">
        <ImportButton />
        <Button icon="download" needs="master" onPress={exportFile}>
          Export
        </Button>
      </div>
    </Card>
  );
}
