export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
export const degrees = (angle: number): number => (angle * 180) / Math.PI;
export const radians = (angle: number): number => (angle * Math.PI) / 180;
