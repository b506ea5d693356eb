import { oneLine, plainText } from '../../formats/text.ts';
import { criteriaOf } from '../../plan/spec.ts';
import type { CriterionTrace } from './model.ts';

/** A criterion or, where a spec numbers none, the whole of it. */
export interface Criterion extends Pick<CriterionTrace, 'id' | 'text' | 'line'> {
  /** This is the same for two texts that differ only in their formatting. */
  normalizedText: string;
}

const BULLET = /^([ \t>]*)(?:[*+•–]|\d+[.)])(?= )/gm;
const EMPHASIS = /(?<![\w*])([*_]{1,3})(?=\S)([^*\n]{1,500}?)(?<=\S)\1(?![\w*])/g;

export function readCriteria(saved: string): Criterion[] {
  const text = plainText(saved).replace(BULLET, '$1-');
  if (text.trim() === '') return [];
  const criteria = criteriaOf(text);
  if (criteria.length > 0)
    return criteria.map((criterion) => ({ ...criterion, normalizedText: withoutFormatting(criterion.text) }));
  return [
    { id: null, text: 'the spec as a whole', line: 1, normalizedText: withoutFormatting(text.replace(/^#+ /gm, '')) },
  ];
}

function withoutFormatting(text: string): string {
  return oneLine(text.normalize())
    .replace(/\\(?=\p{P})|`/gu, '')
    .replace(EMPHASIS, '$2')
    .replace(/[‘’“”"]/g, "'")
    .replace(/ ?\| ?/g, '|')
    .replace(/\[[ xX]\] |-{3,}/g, '')
    .replace(/\.$/, '');
}
