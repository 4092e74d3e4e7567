/** Whether the browser draws without a GPU. */
export function usesSoftwareGl(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  return /swiftshader|llvmpipe|software|basic render/i.test(info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : '');
}
