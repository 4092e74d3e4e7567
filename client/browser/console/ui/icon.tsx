import type { VNode } from 'preact';

const RING = 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z';

const PATHS = {
  unit: 'M3 8h18v9H3zM6 17v2M18 17v2M6.5 11h3M6.5 14h3M15.5 10.5a2 2 0 1 0 0 4a2 2 0 0 0 0-4z',
  aim: 'M12 5a7 7 0 1 0 0 14a7 7 0 0 0 0-14zM12 2v6M12 16v6M2 12h6M16 12h6',
  stripes: 'M3 5h18v14H3zM7 5v14M9 5v14M14 5v14M17.5 5v14',
  grid: 'M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16',
  cube: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5l8-4.5M12 12v9',
  play: 'M7 4.5l12 7.5l-12 7.5z',
  pause: 'M7 5h3v14H7zM14 5h3v14h-3z',
  stop: 'M6 6h12v12H6z',
  layout: 'M4 4h7v9H4zM15 4h5v5h-5zM4 17h7v3H4zM15 13h5v7h-5z',
  figure: 'M12 3a2 2 0 1 0 0 4a2 2 0 0 0 0-4zM5 8l7 2.5l7-4M12 10.5V15l-3.5 6M12 15l4 6',
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1.2-1.5 2.2M12 16.8v.2`,
  pass: `${RING}M8 12.3l2.8 2.8L16.2 9.5`,
  warn: 'M12 3.5L21.5 20h-19zM12 10v4.5M12 17.2v.2',
  fail: 'M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM9 9l6 6M15 9l-6 6',
  info: `${RING}M12 11v5.5M12 7.7v.2`,
  tick: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  next: 'M4 12h15M13 6l6 6l-6 6',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  undo: 'M8 4L3.5 8.5L8 13M3.5 8.5H15a5.5 5.5 0 0 1 0 11h-5',
  left: 'M14.5 5.5L8 12l6.5 6.5',
  right: 'M9.5 5.5L16 12l-6.5 6.5',
  again: 'M20 4v5h-5M19.5 9A8 8 0 1 0 20 13',
  moon: 'M20 14A8.5 8.5 0 0 1 10 4a8.3 8.3 0 1 0 10 10z',
  text: 'M5 7V5h14v2M12 5v14M9 19h6',
  pencil: 'M4 20l1-4.5L16.5 4L20 7.5L8.5 19zM14 6.5l3.5 3.5',
  bin: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 10.5l5 5l5-5M4 20h16',
  upload: 'M12 16V5M7 9.5l5-5l5 5M4 20h16',
  frame: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  record: `${RING}M12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5z`,
  glass: 'M7 3h10v5a5 5 0 0 1-10 0zM12 13v7M8.5 20.5h7M13 3l-1.5 3l2 1.5',
  barred: `${RING}M5.7 5.7l12.6 12.6`,
  ruler: 'M3 16L16 3l5 5L8 21zM7 12l2 2M10 9l2 2M13 6l2 2',
  shelf: 'M4 4h4v16H4zM8 7h4v13H8zM13.5 7l3.5-1l3.5 13l-3.5 1z',
  clock: `${RING}M12 7v5l3.5 2`,
  film: 'M3 5h18v14H3zM10 9l5 3l-5 3z',
  raise: 'M12 19V5M6 11l6-6l6 6',
  door: 'M6 21V3h12v18M3 21h18M14.5 12v1',
  window: 'M4 4h16v16H4zM12 4v16M4 12h16',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
