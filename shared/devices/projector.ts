/** Framebuffer values from 0 to 255. */
export type Rgb = [red: number, green: number, blue: number];

/** Paints the pixels whose column and row are both set. */
export interface PatternLayer {
  color: Rgb;
  columns: Uint8Array;
  rows: Uint8Array;
}

/** A still picture in physical pixels: layers that do not overlap, on black. */
export type Pattern = PatternLayer[];

export interface ProjectorInfo {
  width: number;
  height: number;
}

export interface Projector {
  readonly info: ProjectorInfo;
  /** Resolves once the picture has left the computer; light follows after the projector's own delay. Null returns to the game. */
  show(pattern: Pattern | null): Promise<void>;
  close(): Promise<void>;
}
