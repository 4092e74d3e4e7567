/** Fits a projector page to its display, and keeps that display awake. */
export function holdScreen(): void {
  // On X11 the window has a spare row below its display, unless a window manager makes it full-screen.
  const rows = Number(new URLSearchParams(location.search).get('rows'));
  if (rows > 0) for (const canvas of document.querySelectorAll('canvas')) canvas.style.maxHeight = `${rows}px`;

  const keepAwake = (): void => void navigator.wakeLock?.request().catch(() => {});
  keepAwake();
  document.addEventListener('visibilitychange', keepAwake);
}
