/** Worse is brighter, so the scale reads without its hues. */
export const ERROR_BANDS = [
  { upToMm: 0.5, name: 'Under 0.5 mm', color: '#2a6391', ink: '#fff' },
  { upToMm: 2, name: '0.5–2 mm', color: '#2f9c9c', ink: '#0b0e14' },
  { upToMm: 6, name: '2–6 mm', color: '#7cc277', ink: '#0b0e14' },
  { upToMm: 15, name: '6–15 mm', color: '#ffb347', ink: '#0b0e14' },
  { upToMm: Number.POSITIVE_INFINITY, name: 'Over 15 mm', color: '#ffd9e0', ink: '#0b0e14' },
];

export const bandOf = (mm: number): (typeof ERROR_BANDS)[number] =>
  ERROR_BANDS.find(({ upToMm }) => mm <= upToMm) ?? ERROR_BANDS[ERROR_BANDS.length - 1];
