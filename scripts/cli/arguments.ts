import { InvalidArgumentError } from 'commander';

export function integer(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return Number(text);
  };
}

export function seconds(max: number): (text: string) => number {
  return (text) => {
    if (!/^(\d+\.?\d*|\.\d+)$/.test(text) || Number(text) > max)
      throw new InvalidArgumentError(`Give seconds from 0 to ${max}, with a decimal point if need be.`);
    return Number(text);
  };
}

/** An unset shell variable arrives as nothing, which would mean every address, or the present folder. */
export function notEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

/** Takes http and ws addresses alike, with or without the scheme. */
export function httpUrl(text: string): URL {
  const address = /^\w+:\/\//.test(text) ? text.replace(/^ws/, 'http') : `http://${text}`;
  if (!/^https?:/.test(address) || !URL.canParse(address))
    throw new InvalidArgumentError('Give an address such as http://127.0.0.1:7420.');
  return new URL('/', address);
}

export const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)$/;

export function triple(text: string): number[] {
  const words = text.split(',').map((word) => word.trim());
  if (words.length !== 3 || !words.every((word) => NUMBER.test(word)))
    throw new InvalidArgumentError('Give three numbers with commas between them, such as 1.5,0,-2.');
  return words.map(Number);
}

export function between(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!NUMBER.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a number from ${min} to ${max}, with a decimal point if need be.`);
    return Number(text);
  };
}
