const toggle = document.querySelector('input[name=console]') as HTMLInputElement;
let drawer: HTMLIFrameElement | null = null;

/** Shows the installer's console beside the room, so that what it does can be watched. Closed, it costs nothing. */
export function offerConsole(): void {
  toggle.addEventListener('change', () => {
    drawer?.remove();
    drawer = null;
    if (!toggle.checked) return;
    drawer = Object.assign(document.createElement('iframe'), {
      id: 'console',
      title: 'Console',
      src: '/console#connect',
    });
    document.body.append(drawer);
  });
}

/** How much of the window's width is left for the room. */
export const freeWidth = (): number => innerWidth - (drawer?.offsetWidth ?? 0);
