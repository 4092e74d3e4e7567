/** What a context draws with, and whether that is no GPU at all. */
export function graphicsOf(gl: WebGLRenderingContext | WebGL2RenderingContext | null): {
  renderer: string;
  isSoftware: boolean;
} {
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const renderer = String(info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : 'unknown').slice(0, 200);
  return { renderer, isSoftware: /swiftshader|llvmpipe|software|basic render/i.test(renderer) };
}
