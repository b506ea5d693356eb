import { stripVTControlCharacters } from 'node:util';

/** Text from agents and files, with nothing left in it that a terminal would act on. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '');
}
