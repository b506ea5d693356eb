// What a spec says, apart from how it is formatted. Two texts mean the same if their normalized texts are equal.

import { oneLine, plainText, withoutColours, withPlainSpaces } from '../formats/text.ts';
import { criteriaOf, isToolsSpec } from './spec.ts';

/** A criterion or, where a spec numbers none, the whole of it. */
export interface Criterion {
  /** `null` stands for the whole spec. */
  id: string | null;
  text: string;
  line: number;
  normalizedText: string;
}

const BULLET = /^([ \t>]*)(?:[*+•–]|\d+[.)])(?= )/gm;
const EMPHASIS = /(?<![\w*])([*_]{1,3})(?=\S)([^*\n]{1,500}?)(?<=\S)\1(?![\w*])/g;
const CODE = /(?<!`)(`+)(?!`)([^]{1,5000}?)(?<!`)\1(?!`)/g;
/** In code these mean themselves. They are moved to the private use area while the prose around them is normalized. */
const LITERAL_IN_CODE = /[*_\\"'|[+#-]|(?<=\S) (?= +\S)/g;
const PRIVATE_USE = 0xe000;

export function readCriteria(saved: string): Criterion[] {
  const text = withPlainSpaces(withoutColours(plainText(saved)));
  if (text.trim() === '') return [];
  const criteria = criteriaOf(text.replace(BULLET, '$1-'), text);
  if (criteria.length === 0 && !isToolsSpec(text))
    return [{ id: null, text: 'the spec as a whole', line: 1, normalizedText: normalizedSpec(text) }];
  return criteria.map((criterion) => ({ ...criterion, normalizedText: withoutFormatting(criterion.text) }));
}

/** The whole spec, prose included. */
export function normalizedSpec(saved: string): string {
  return withoutFormatting(plainText(saved));
}

function withoutFormatting(text: string): string {
  const protect = (literal: string) => String.fromCharCode(PRIVATE_USE + literal.charCodeAt(0));
  const prose = text
    .normalize()
    .replace(CODE, (_whole, _quotes, code: string) => code.replace(LITERAL_IN_CODE, protect))
    .replace(BULLET, '$1-')
    .replace(/^#+ /gm, '');
  return oneLine(prose)
    .replace(/\\(?=\p{P})|`/gu, '')
    .replace(EMPHASIS, '$2')
    .replace(/[‘’“”"]/g, "'")
    .replace(/ ?\| ?/g, '|')
    .replace(/\[[ xX]\] |-{3,}/g, '')
    .replace(/\.$/, '')
    .replace(/[\ue000-\ue07f]/g, (moved) => String.fromCharCode(moved.charCodeAt(0) - PRIVATE_USE));
}
