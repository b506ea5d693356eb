// Reads what a git hook printed when it refused a commit.

import { stripVTControlCharacters } from 'node:util';
import { gist } from '../formats/wording.ts';
import { type Failure, failure } from '../kernel/ports.ts';

const OUTPUT_CHARS = 4000;
const RULE_CHARS = 200;
const MESSAGE_REFUSED = 'a git hook refused the commit message';

/** What hook managers and message linters print around the reason. */
const NOT_THE_REASON = [
  /^[^\p{L}]*$/u,
  /^\W*(get help|for (more )?help|see|learn more|more info\w*)\b.*https?:|^https?:\S+$/i,
  /^(⧗|husky -|npm (notice|warn)|- (hook id|exit code|duration):|\[(INFO|WARNING)\]|hint:|summary:|exit status)/,
  /found \d+ problems?|\.{4}.*(Passed|Skipped)$|^\W*lefthook v|❯$|🥊|^commit validation:|^commit "\w*":/,
  /^gitlint: |^Your commit message contains|^Continue with commit/,
];

/** How shells, `env` and pre-commit name a program that they cannot find. */
const PROGRAM_NOT_FOUND =
  /command not found: (\S+)|([^\s:]+): (?:command )?not found$|`([^`\s]+)` not found|env: ['‘]?([^\s'’:]+)['’]?: No such|(\S+): bad interpreter/m;
const PACKAGE_NOT_FOUND =
  /Cannot find (module|package)|No module named|missing packages|could not determine executable|required file not found/;

/** The lines that give a hook's reason, without its banners, its links and its echo of the message. */
export function reasonsIn(said: string, message = ''): string[] {
  const echoed = message.split('\n').filter(Boolean);
  const lines = stripVTControlCharacters(said)
    .slice(-OUTPUT_CHARS)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !echoed.includes(line) && !NOT_THE_REASON.some((noise) => noise.test(line)));
  const errors = lines.filter((line) => line.startsWith('✖'));
  return (errors.length > 0 ? errors : lines).map((line) =>
    echoed.reduce((rest, one) => rest.replace(`: "${one}"`, ''), line.replace(/^✖\s*/, '')),
  );
}

/** The rule that a message broke, on one line. A hook states it first, and gives examples afterwards. */
export function ruleIn(said: string, message: string): string {
  return gist(reasonsIn(said, message).slice(0, 3).join('; '), RULE_CHARS) || 'it gave no reason';
}

/** A refusal of the files. Its reason is usually at the end, after the output of whatever the hook ran. */
export function refusedByHook(said: string): Failure {
  const reason = gist(reasonsIn(said).slice(-3).join(' '), RULE_CHARS) || 'it gave no reason';
  return failure(`a git hook refused the commit: ${reason}`, detailOf(said), 'git-hook');
}

export function refusedMessage(said: string, message: string): Failure {
  return failure(`${MESSAGE_REFUSED}: ${ruleIn(said, message)}`, detailOf(said), 'git-hook');
}

export function isRefusedMessage(refusal: Failure | null): boolean {
  return refusal?.summary.startsWith(MESSAGE_REFUSED) ?? false;
}

export function programNotFoundIn(said: string): string | undefined {
  return PROGRAM_NOT_FOUND.exec(said)?.slice(1).find(Boolean);
}

/** Whether the hook could not run at all, for want of a program or a package. */
export function couldNotRun(said: string): boolean {
  return PROGRAM_NOT_FOUND.test(said) || PACKAGE_NOT_FOUND.test(said);
}

/** Times, process ids and the numbers of workers differ from one run of a hook to the next. */
export function saysTheSame(one: Failure, other: Failure): boolean {
  const words = ({ detail }: Failure) => reasonsIn(detail).join('\n').replace(/\d+/g, '');
  return words(one) === words(other);
}

function detailOf(said: string): string {
  return stripVTControlCharacters(said).slice(-OUTPUT_CHARS);
}
