import { doesNothing } from '../detect/purpose.ts';
import { parseShell, type ShellStep } from '../detect/shell.ts';
import { coversPath } from './paths.ts';

const HARMLESS_OPTION =
  /^--(?:coverage|cov|verbose|silent|colou?r|no-colou?r|reporter|test-reporter|experimental-|enable-source-maps|no-warnings|(?:test-)?timeout|test-concurrency|runInBand|maxWorkers|cache|strict|max-warnings=0|all-|workspace$|locked|noEmit|pretty|run$)|^-(?:v+|race|cover|count=\d+)$/;
/** Steps that can end a script early, or change what the steps after them see. */
const INTERFERES = /^(?:exit|return|exec|trap|set|cd|alias|export|sed|mv|cp|git|if|case|true|)$/;

/** Whether a changed command still does all that it did: it may gain steps, files to test and harmless options. */
export function stillDoesAll(before: string, after: string, deleted: ReadonlySet<string>): boolean {
  const old = parseShell(before);
  if (before === after || doesNothing(old)) return true;
  const kept = old.filter(({ program }) => !/^(?:echo|printf)$/.test(program));
  let next = 0;
  for (const step of parseShell(after)) {
    const original = kept[next];
    const isSame = original !== undefined && extendsStep(original, step, deleted);
    if (isSame ? !joinsAsSafely(original, step) : interferes(step)) return false;
    if (isSame) next++;
  }
  return next === kept.length && hidesNoFailure(before, after);
}

function joinsAsSafely(old: ShellStep, now: ShellStep): boolean {
  return now.operator === old.operator || (/^(?:&&|;)$/.test(now.operator) && old.operator !== '|');
}

function interferes(step: ShellStep): boolean {
  const removesTests = /^(?:rm|rimraf|find)$/.test(step.program) && /test|spec/.test(step.text);
  return INTERFERES.test(step.program) || removesTests || step.operator === '||' || / >+ ?[^&/ ]/.test(step.text);
}

/** `a; b` ignores a failure of `a`, so a change must not add a semicolon. */
function hidesNoFailure(before: string, after: string): boolean {
  const count = (text: string) => text.split(/;\s*\S/).length;
  return count(after) <= count(before);
}

function extendsStep(old: ShellStep, now: ShellStep, deleted: ReadonlySet<string>): boolean {
  if (old.program !== now.program) return false;
  const variables = (step: ShellStep) =>
    (step.text.match(/\b[A-Z_]+=\S*/g) ?? []).filter((word) => !/^(?:NODE_ENV|TZ|CI)=/.test(word)).join();
  if (variables(old) !== variables(now)) return false;
  const [was, is] = [new Set(old.words), new Set(now.words)];
  const added = now.words.filter((word) => !was.has(word));
  const hadFiles = old.words.slice(1).some(isPath);
  const stillHasFiles = now.words.slice(1).some(isPath);
  const isReplaced = (word: string) =>
    isPath(word) &&
    ((deleted.has(word.replace(/^\.\//, '')) && stillHasFiles) || added.some((wider) => coversPath(wider, word)));
  const follows = (word: string) => now.words[now.words.indexOf(word) - 1] ?? '';
  const isHarmless = (word: string) =>
    HARMLESS_OPTION.test(word) ||
    (word === 'run' && now.program === 'vitest') ||
    /^--(?:(?:test-)?reporter|(?:test-)?timeout|maxWorkers)$/.test(follows(word)) ||
    (hadFiles && isPath(word) && !/ignore|exclude|deselect|config|require|import/.test(follows(word)));
  return added.every(isHarmless) && old.words.every((word) => is.has(word) || isReplaced(word));
}

function isPath(word: string): boolean {
  return !word.startsWith('-') && !/[<>]/.test(word) && /[/*]|\.\w+$|^(?:\.|src|lib|tests?)$/.test(word);
}
