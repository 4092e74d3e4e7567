import type { VNode } from 'preact';
import type { Vec2 } from '../../../../shared/math/vec3.js';
import type { EditedShow } from '../../../../shared/protocol/library.js';
import { mediaKindOf } from '../../../../shared/shows/media.js';
import { FITS } from '../../../../shared/shows/placement.js';
import type { ShowLayer } from '../../../../shared/shows/show-file.js';
import { Button } from '../ui/button.js';
import { Check, NumberField, Select, Slider } from '../ui/fields.js';
import { attempt } from '../ui/notices.js';
import { Card } from '../ui/parts.js';
import { percent, sentenceCase } from '../words.js';
import { edit, editLayer, layerIndex, titleOfLayer } from './draft.js';
import { ShaderInputs } from './shader-inputs.js';

const FIT_NAMES = Object.fromEntries(FITS.map((fit) => [fit, sentenceCase(fit)])) as Record<
  (typeof FITS)[number],
  string
>;
const OVAL_CORNERS = 24;

export function LayerList({ layers }: { layers: ShowLayer[] }): VNode {
  const choose = (index: number | null): void => {
    layerIndex.value = index;
  };
  const raise = (i: number): Promise<void> => {
    choose(i + 1);
    return edit((_, scene) => scene.layers.splice(i + 1, 0, ...scene.layers.splice(i, 1)));
  };
  const remove = (i: number): Promise<void> => {
    choose(null);
    return edit((_, scene) => scene.layers.splice(i, 1));
  };
  const rows = layers.map((layer, i) => (
    <li key={i}>
      <button
        type="button"
        aria-pressed={i === layerIndex.value}
        onClick={() => choose(i === layerIndex.value ? null : i)}
      >
        <span>
          {titleOfLayer(layer)}
          <small>{layer.on.join(', ')}</small>
        </span>
      </button>
      {i < layers.length - 1 && (
        <Button icon="raise" look="quiet" label={`Bring ${titleOfLayer(layer)} forward`} onPress={() => raise(i)} />
      )}
      <Button icon="bin" look="quiet" label={`Remove ${titleOfLayer(layer)}`} onPress={() => remove(i)} />
    </li>
  ));
  return (
    <ul class="choices" aria-label="Layers, the foremost first">
      {rows.reverse()}
    </ul>
  );
}

/** `size` is that of its unfolded surfaces. */
export function LayerCard({ layer, size, show }: { layer: ShowLayer; size: Vec2; show: EditedShow }): VNode {
  const {
    media,
    fit = 'cover',
    x = 0,
    y = 0,
    scale = 1,
    degrees = 0,
    opacity = 1,
    volume = 1,
    feather = 0,
    mask,
  } = layer;
  const kind = mediaKindOf(media);
  const files = [...new Set([media, ...show.files.filter(mediaKindOf)])];
  const maskOf = (corners: number, turn: number, share: number): Promise<void> => {
    const along = (i: number, axis: number): number =>
      Math.round(1000 * share * size[axis] * Math.cos(2 * Math.PI * ((i + turn) / corners - axis / 4))) / 1000;
    return editLayer({ mask: Array.from({ length: corners }, (_, i): Vec2 => [along(i, 0), along(i, 1)]) });
  };
  return (
    <Card title={titleOfLayer(layer)}>
      <div class="pairs">
        <Select
          label="File"
          options={Object.fromEntries(files.map((file) => [file, file]))}
          value={media}
          onChange={(file) => attempt(() => editLayer({ media: file, inputs: undefined }))}
        />
        <Select
          label="Fit"
          options={FIT_NAMES}
          value={fit}
          onChange={(next) => attempt(() => editLayer({ fit: next }))}
        />
        <NumberField
          label="Right (m)"
          range={[-1000, 1000, 0.001]}
          value={x}
          onChange={(next) => attempt(() => editLayer({ x: next }))}
        />
        <NumberField
          label="Up (m)"
          range={[-1000, 1000, 0.001]}
          value={y}
          onChange={(next) => attempt(() => editLayer({ y: next }))}
        />
      </div>
      <Slider
        label="Size"
        range={[0.02, Math.max(3, scale), 0.01]}
        format={percent}
        value={scale}
        onChange={(next) => editLayer({ scale: next })}
      />
      <Slider
        label="Turn"
        range={[-180, 180, 1]}
        format={(value) => `${value}°`}
        value={degrees}
        onChange={(next) => editLayer({ degrees: next })}
      />
      <Slider
        label="Opacity"
        range={[0, 1, 0.01]}
        format={percent}
        value={opacity}
        onChange={(next) => editLayer({ opacity: next })}
      />
      {kind === 'video' && (
        <Slider
          label="Sound"
          range={[0, 1, 0.01]}
          format={percent}
          value={volume}
          onChange={(next) => editLayer({ volume: next })}
        />
      )}
      {mask ? (
        <>
          <Slider
            label="Soft edge"
            range={[0, 0.5, 0.01]}
            format={(value) => `${Math.round(100 * value)} cm`}
            value={feather}
            onChange={(next) => editLayer({ feather: next })}
          />
          <Check
            label="Hide what is inside the mask"
            checked={layer.hidesInside ?? false}
            onChange={(hidesInside) => editLayer({ hidesInside })}
          />
          <Button
            icon="close"
            onPress={() => editLayer({ mask: undefined, hidesInside: undefined, feather: undefined })}
          >
            Remove the mask
          </Button>
        </>
      ) : (
        <div class="pairs">
          <Button onPress={() => maskOf(4, 0.5, 0.5)}>Box mask</Button>
          <Button onPress={() => maskOf(OVAL_CORNERS, 0, 0.4)}>Oval mask</Button>
        </div>
      )}
      {kind === 'shader' && <ShaderInputs inputs={show.shaders[media] ?? []} layer={layer} files={show.files} />}
      <Check
        label="Add its light to what is under it"
        checked={layer.blend === 'add'}
        onChange={(adds) => editLayer({ blend: adds ? 'add' : undefined })}
      />
      <Check
        label={kind === 'shader' ? 'Staff may set its inputs' : 'Staff may swap its file'}
        checked={layer.controls ?? true}
        onChange={(controls) => editLayer({ controls })}
      />
    </Card>
  );
}
