export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
export const metres = (length: number): string => `${length.toFixed(2)} m`;
