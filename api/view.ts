export { type BurstOptions, burst } from '../client/browser/view/burst.js';
export { type HoleOptions, hole } from '../client/browser/view/hole.js';
export { texture } from '../client/browser/view/media.js';
export { type AnimationOptions, type Model, type ModelOptions, model } from '../client/browser/view/model.js';
export { type Mural, type MuralOptions, mural } from '../client/browser/view/mural.js';
export { type DecalOptions, decal, onSurface, shadowless } from '../client/browser/view/on-surface.js';
export { type PopupOptions, popup } from '../client/browser/view/popup.js';
export { procedural, type ShaderValue } from '../client/browser/view/procedural.js';
export { type Piece, sculpt } from '../client/browser/view/sculpt.js';
export { type Shader, type ShaderInputValue, type ShaderOptions, shader } from '../client/browser/view/shader.js';
export type { Silhouettes } from '../client/browser/view/silhouettes.js';
export { type Playing, type PlayOptions, type Sound, synth } from '../client/browser/view/sound.js';
export { type Text, type TextOptions, text } from '../client/browser/view/text.js';
export { drawing, type TextureOptions } from '../client/browser/view/textures.js';
export { type TuneOptions, tune } from '../client/browser/view/tune.js';
export { type Video, type VideoOptions, video } from '../client/browser/view/video.js';
export type { RoomPoint, ViewRoom, ViewSurface } from '../client/browser/view/view-room.js';
export {
  defineView,
  type Effect,
  type EventView,
  type Frame,
  type KindView,
  type Paint,
  type SceneTools,
  type SceneView,
  type SurfaceChooser,
  type SurfaceGroup,
  type SurfaceLook,
  type Tools,
  type ViewDefinition,
} from '../client/browser/view-definition.js';
