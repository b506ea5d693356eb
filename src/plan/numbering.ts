import { wordsOf } from './set-aside.ts';

/** The author's own number at the start of a heading or title: `Task 3`, `US-012`, `Phase 2` or `1.4`. */
export interface Numbering {
  /** Equal for two spellings of one number. */
  key: string;
  /** In lower case, and empty for a bare number. */
  word: string;
  number: string;
  /** `task` and `step` are pieces of work, `part` holds several, and `other` could be either. */
  kind: 'task' | 'step' | 'part' | 'other';
  /** The words after the number, in lower case. */
  words: string;
}

const KINDS = {
  task: /^(?:task|t|(?:user )?story|us|ticket|issue|bug|fix|(?:work )?item|todo|tarea|tarefa|tâche|aufgabe|задача|任务|タスク|태스크)$/,
  step: /^(?:step|sub-?task)$/,
  part: /^(?:phase|stage|milestone|sprint|priority|feature|epic|week|day|part|chunk|wave|iteration|tier|track|slice|[pmv])$/,
};
const NUMBERED =
  /^[^\p{L}\d]{0,12}(?:((?:user |work |sub-)?\p{L}{1,12})([ #*_-]{0,3}))?((?:[A-Z][.-]?)?\d{1,6}(?:[.-]\d{1,4}){0,4}[a-z]?|(?<= )[A-Z](?=\s?[:.]))(?![\p{L}\d])(.*)/iu;
/** An id from a tracker, such as `AUTH-12: Log in`. Without the separator it could be `UTF-8 support`. */
const TRACKER_ID = /^[A-Z]{2,10}-\S+?[*_\]]*(?::|\s[-–—]\s)/;

export function numberingOf(name: string): Numbering | null {
  const [, typed = '', gap = '', digits, rest = ''] = NUMBERED.exec(name) ?? [];
  if (digits === undefined) return null;
  const word = typed.toLowerCase();
  const known = (['task', 'step', 'part'] as const).find((kind) => KINDS[kind].test(word));
  const isTracked = gap === '-' && TRACKER_ID.test(`${typed}-${digits}${rest}`) && !/^(?:ac|n?fr|sc|adr)$/.test(word);
  if (!known && !isTracked && word !== '') return null;
  const number = digits.toLowerCase().replace(/^0+(?=\d)/, '');
  return {
    key: `${word} ${number}`,
    word,
    number,
    kind: known ?? (isTracked ? 'task' : 'other'),
    words: wordsOf(rest),
  };
}

/** Whether two names speak of the same piece of work, as a heading and its line in an index do. */
export function isSameWork(one: Numbering | null, other: Numbering | null): boolean {
  if (!one || one.key !== other?.key) return false;
  return one.kind === 'task' || one.words.startsWith(other.words) || other.words.startsWith(one.words);
}
