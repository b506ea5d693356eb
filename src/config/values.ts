// The kinds of value that settings take. Each error text finishes the sentence "It must be ...".

import * as z from 'zod/mini';
import { didYouMean } from '../formats/nearest.ts';

const SECONDS_IN = { h: 3600, m: 60, s: 1 };
const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const DURATION = new RegExp(`^(?:${NUMBER} ?h ?)?(?:${NUMBER} ?m(?:in)? ?)?(?:${NUMBER} ?s)?$`);
// Node fires a timer of more than 2^31 ms at once.
const MAX_HOURS = 500;

/** A value that may be written as a number or as text. `read` gives `undefined` for one that makes no sense. */
function numberOrText<T>(expected: string, read: (text: string) => T | undefined) {
  return z.pipe(
    z.union([z.number(), z.string()], expected),
    z.transform((input, context) => {
      const value = read(String(input).trim().toLowerCase());
      if (value !== undefined) return value;
      context.issues.push({ code: 'custom', message: expected, input });
      return z.NEVER;
    }),
  );
}

export function text(expected: string) {
  return z.string(expected).check(z.trim(), z.regex(/^[^\0]+$/, expected));
}

export const command = text('a shell command').check(
  z.refine((run) => !/^\S+\u00A0/.test(run), 'typed with plain spaces, and this has a no-break space'),
);

/** An object that allows no other keys. The error text for an unknown key says how to fix it. */
export function strictObject<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return 'an object, in { }';
      return didYouMean(issue.keys[0] ?? '', keys, '"%"') ?? `Remove it, or use one of: ${keys.join(', ')}.`;
    },
  });
}

export function oneOf<const T extends readonly string[]>(choices: T) {
  const expected = `one of ${choices.join(', ')}`;
  return z
    .pipe(z.string(expected).check(z.trim(), z.toLowerCase()), z.enum(choices, expected))
    .check(z.meta({ enum: [...choices] }));
}

const MODEL = 'a model alias or id, such as opus';
export const model = z.string(MODEL).check(z.trim(), z.regex(/^[^\s-]\S*$/, MODEL));

/** In milliseconds. */
export const durationSchema = numberOrText(
  `seconds or a duration such as 90s, 30m or 1h30m, up to ${MAX_HOURS}h (0 for none)`,
  (input) => {
    const match = DURATION.exec(/^[\d.]+$/.test(input) ? `${input}s` : input);
    if (!match?.[0]) return undefined;
    const seconds = Object.values(SECONDS_IN).reduce((sum, unit, at) => sum + unit * Number(match[at + 1] ?? 0), 0);
    if (seconds > MAX_HOURS * SECONDS_IN.h) return undefined;
    return seconds === 0 ? 0 : Math.max(1, Math.round(seconds * 1000));
  },
);

export const dollars = numberOrText('an amount of dollars above 0, such as 20 or 7.50', (input) => {
  const amount = Number(/^\$?(\d+|\d*\.\d+)$/.exec(input)?.[1]);
  return amount > 0 && Number.isFinite(amount) ? amount : undefined;
});

export const tokenCount = numberOrText('a whole number of tokens above 0, such as 80000, 500k or 2m', (input) => {
  const [, digits, unit] = /^(\d+(?:\.\d+(?= ?[km]))?) ?([km]?)$/.exec(input) ?? [];
  const count = Math.round(Number(digits) * (unit === 'm' ? 1e6 : unit === 'k' ? 1e3 : 1));
  return count > 0 && Number.isSafeInteger(count) ? count : undefined;
});

/** From 0 to 1. A bare number up to 1 is refused, since `0.8` could mean either 80% or 0.8%. */
export const percentage = numberOrText('a percentage above 0 and up to 100, such as 80%', (input) => {
  const [, digits, sign] = /^(\d+(?:\.\d+)?) ?(%?)$/.exec(input) ?? [];
  const amount = Number(digits);
  return amount > (sign ? 0 : 1) && amount <= 100 ? Number(`${digits}e-2`) : undefined;
});

const TIME = 'a time on the 24-hour clock, such as 07:00';
export const timeOfDaySchema = z.pipe(
  z.string(TIME).check(z.trim(), z.regex(/^([01]?\d|2[0-3]):[0-5]\d$/, TIME)),
  z.transform((time) => time.padStart('00:00'.length, '0')),
);

export function wholeNumber(least: number, most: number) {
  const expected = `a whole number from ${least} to ${most}`;
  return z.int(expected).check(z.gte(least, expected), z.lte(most, expected));
}

export const trueOrFalse = z.boolean('true or false');
