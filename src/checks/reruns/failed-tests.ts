// Which tests failed in a run of a check, and whether the task that is being checked has touched any of them.

import { join, posix } from 'node:path';
import type { ChangedFile } from '../../kernel/check.ts';
import { readToSearch } from '../../system/file-contents.ts';
import { FailureReader } from '../challenge/failures.ts';
import type { Trial } from '../check-runner.ts';
import { stepsOf } from '../missing-program.ts';
import { isSnapshot, languageOf, mayHoldTests } from '../tamper/paths.ts';

const MOST_NAMED = 20;
const FILE = /[\w@.+/-]*[\w+-]\.[a-z]{1,6}\b/gi;
const SCRIPT = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|exs?|cs|swift|sh|bats)$/;
/** For the languages that vralphy does not parse. */
const NAMED_AS_TEST = /(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|testdata)[/._-]/i;
const FINDS_TESTS =
  /--test\b|\b(?:jest|vitest|mocha|ava|py\.?test|unittest|rspec|phpunit|bats|(?:go|cargo|bun|deno|mvnw?|gradlew?|dotnet|mix|playwright) test)\b/;
const SHOWS_SUCCESS = /^\s*(?:ok|PASS(?:ED)?|[✓✔])\s|\b(?:ok|passed|PASSED)$/;

type Output = Pick<Trial, 'lines' | 'excerpt' | 'tests'>;

function accountsIn({ lines, excerpt }: Output): { name: string; text: string }[] {
  // A long output is not kept whole, and its excerpt has the end.
  for (const source of [lines, excerpt.split('\n')]) {
    const reader = new FailureReader();
    for (const line of source) reader.read(line);
    const accounts = reader.accounts();
    if (accounts.length > 0) return accounts;
  }
  return [];
}

/** Empty where the output names none. */
export function failedTestsIn(output: Output): string[] {
  return [...new Set(accountsIn(output).map(({ name }) => name))].slice(0, MOST_NAMED);
}

/** A test counts as touched if its file is. Where the output does not say what failed, any that the check may run counts. */
export function hasTouchedFailure(
  output: Output,
  command: string,
  { root, files }: { root: string; files: readonly ChangedFile[] },
): boolean {
  const read = (path: string) => readToSearch(join(root, path))?.toString() ?? '';
  const commandText = stepsOf(command, root)
    .map(({ text }) => text)
    .join('\n');
  const scripts = filesIn(commandText).filter((path) => SCRIPT.test(path));
  const present = files.flatMap(({ path, status }) => (status === 'deleted' ? [] : path));
  const touched = present.filter((path) => isTest(path, read) || scripts.some((script) => isSameFile(script, path)));
  if (touched.length === 0) return false;
  const namesTouched = (text: string) => filesIn(text).some((file) => touched.some((path) => isSameFile(file, path)));

  const accounts = accountsIn(output);
  if (accounts.length > 0) {
    return accounts.some(({ name, text }) => {
      if (namesTouched(`${name}\n${text}`)) return true;
      const isElsewhere = filesIn(`${name}\n${text}`).some((file) => mayHoldTests(file));
      const title = name.split(/ [>›] |::|\//).at(-1) ?? name;
      const definesIt = (path: string) => read(path).includes(title.replace(/[ ]?[[(].*/, '') || title);
      return !isElsewhere && (touched.some(definesIt) || touched.some((path) => scripts.includes(path)));
    });
  }
  const complaints = output.excerpt
    .split('\n')
    .filter((line) => !SHOWS_SUCCESS.test(line) && !line.startsWith('> '))
    .join('\n');
  if (namesTouched(complaints)) return true;
  if (filesIn(complaints).some((file) => SCRIPT.test(file) && read(file) !== '')) return false;
  const reach = [commandText, ...scripts.map(read)].join('\n');
  const isReached = (path: string) => reach.includes(path.replace(/\/.*/, '/')) || /\*[\w.-]*test/.test(reach);
  return FINDS_TESTS.test(reach) || touched.some(isReached);
}

function isTest(path: string, read: (path: string) => string): boolean {
  if (languageOf(path) === 'rust' && read(path).includes('#[cfg(test)]')) return true;
  if (/\.(?:md|txt)$/.test(path) && !isSnapshot(path)) return false;
  return (languageOf(path) !== 'rust' && mayHoldTests(path)) || isSnapshot(path) || NAMED_AS_TEST.test(path);
}

function filesIn(text: string): string[] {
  return (text.match(FILE) ?? []).map((file) => posix.normalize(file));
}

/** Runners print a path whole, from a package's folder, or as a bare name. */
function isSameFile(printed: string, path: string): boolean {
  return `/${printed}`.endsWith(`/${path}`) || path.endsWith(`/${printed}`);
}
