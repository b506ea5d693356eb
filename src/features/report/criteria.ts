import { oneLine, plainText } from '../../formats/text.ts';
import { criteriaOf } from '../../plan/spec.ts';
import type { CriterionTrace } from './model.ts';

/** A criterion or, where a spec numbers none, the whole of it. */
export interface Clause extends Pick<CriterionTrace, 'id' | 'text' | 'line'> {
  /** The same for two texts that differ only in their formatting. */
  substance: string;
}

const BULLET = /^([ \t>]*)(?:[*+•–]|\d+[.)])(?= )/gm;
const EMPHASIS = /(?<![\w*])([*_]{1,3})(?=\S)([^*\n]{1,500}?)(?<=\S)\1(?![\w*])/g;

export function readCriteria(saved: string): Clause[] {
  const text = plainText(saved).replace(BULLET, '$1-');
  if (text.trim() === '') return [];
  const criteria = criteriaOf(text);
  if (criteria.length > 0)
    return criteria.map((criterion) => ({ ...criterion, substance: substanceOf(criterion.text) }));
  return [{ id: null, text: 'the spec as a whole', line: 1, substance: substanceOf(text.replace(/^#+ /gm, '')) }];
}

function substanceOf(text: string): string {
  return oneLine(text.normalize())
    .replace(/\\(?=\p{P})|`/gu, '')
    .replace(EMPHASIS, '$2')
    .replace(/[‘’“”"]/g, "'")
    .replace(/ ?\| ?/g, '|')
    .replace(/\[[ xX]\] |-{3,}/g, '')
    .replace(/\.$/, '');
}
