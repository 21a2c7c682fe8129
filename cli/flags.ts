// Parsers of flags' values, so that every command reads a number or a seed in the same way.
import { InvalidArgumentError } from 'commander';
import { PacmanGymError } from '../env/core/errors.js';

/** Such as 0.5, .5, 2e6 or 5_000. */
export function numberFlag(text: string): number {
  const value = Number(text.replaceAll('_', ''));
  if (/\d/.test(text) && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('Give a number, such as 0.5, 5000 or 2e6.');
}

export function positiveFlag(text: string): number {
  const value = numberFlag(text);
  if (value > 0) return value;
  throw new InvalidArgumentError('Give a number above 0.');
}

export function wholeFlag(least: number, most = 999_999_999): (text: string) => number {
  return (text) => {
    const value = /\d/.test(text) ? Number(text.replaceAll('_', '')) : NaN;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** Digits are an integer, kept as text where a number cannot hold it. Any other text is a seed as it stands. */
export function seedFlag(text: string): number | string {
  if (/^(-\d|$)/.test(text)) throw new InvalidArgumentError('Give a non-negative integer, or a word.');
  if (!/^\d+$/.test(text)) return text;
  return Number.isSafeInteger(Number(text)) ? Number(text) : String(BigInt(text));
}

/** The value of an option or a hyperparameter: JSON, or else plain text. */
export function parseValue(name: string, text: string): unknown {
  // JSON has no ".25" or "007", which people type all the same.
  if (/^[-+]?\d*\.?\d+$/.test(text)) return Number(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/^\s*[[{]/.test(text)) return text;
    throw new PacmanGymError(
      `The value of ${name} is not valid JSON (${(error as Error).message}). Check its quotes.`,
    );
  }
}

export type Hyperparameters = Record<string, unknown>;

export function addHyperparameter(text: string, earlier: Hyperparameters = {}): Hyperparameters {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name)
    throw new InvalidArgumentError('Expected KEY=VALUE, such as learningRate=0.001 or hidden=[128,128].');
  return { ...earlier, [name]: parseValue(name, value) };
}
