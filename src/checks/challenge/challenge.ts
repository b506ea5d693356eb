// Invariant: `tested` means that one test failed twice without the work, for a reason that lies in what the work does,
// and then passed with it. Whatever falls short of that, or cannot be told, is `hollow` or `unjudged`.

import { gist, listed } from '../../formats/wording.ts';
import type { ChallengeResult, FileDiff } from '../../kernel/check.ts';
import type { CheckRun } from '../run-check.ts';
import { type ChangedTests, changedTestsIn } from './changed-tests.ts';
import { buildCommandOf, commandsFor, mayRun, withoutLinters } from './commands.ts';
import { FailureReader, type TestFailure } from './failures.ts';
import { type TakenAway, takeAway } from './take-away.ts';
import { type NewFunction, namesUsedBy, unreachedFunctions } from './untested.ts';
import { isCode, type Texts, withoutWork, withWork } from './versions.ts';

export interface ChallengeInput {
  diffs: readonly FileDiff[];
  /** The task's `check:` commands. */
  ownChecks: readonly string[];
  /** The project's checks, which show how its tests are run. */
  projectChecks: readonly string[];
  root: string;
  /** `null` where no file may be changed. */
  place: TestPlace | null;
}

export interface TestPlace {
  withFiles<Result>(texts: Texts, work: () => Promise<Result>): Promise<Result>;
  run(command: string, onLine: (line: string) => void): Promise<Pick<CheckRun, 'passed' | 'summary'>>;
}

/** One run of all the task's tests. */
interface Run {
  failures: TestFailure[];
  testCount: number | null;
}

type Judged = Pick<ChallengeResult, 'verdict' | 'why'> & { untested?: readonly NewFunction[] };

/** Python is to keep no compiled stand-in, and pytest is to name the function of each frame. */
const VARIABLES = 'export PYTHONDONTWRITEBYTECODE=1 PYTEST_ADDOPTS="$PYTEST_ADDOPTS --tb=short"; ';
const BUILT_PATH = /(?:^|[\s'"/])(?:dist|build|out)\//;

export async function challenge(input: ChallengeInput): Promise<ChallengeResult> {
  const [taken, tests] = [await takeAway(input.diffs), await changedTestsIn(input.diffs)];
  const trial = new Challenge(input, taken, tests, await namesUsedBy(tests.files));
  const { verdict, why, untested = [] } = await trial.judge();
  const named = untested.map(({ rewrite, item }) => ({ path: rewrite.change.path, name: item.name }));
  return { verdict, why, untested: named, runs: trial.runs };
}

class Challenge {
  runs = 0;
  readonly #input: ChallengeInput;
  readonly #taken: TakenAway;
  readonly #tests: ChangedTests;
  readonly #names: readonly string[];
  readonly #without: Texts;
  #commands: string[];

  constructor(input: ChallengeInput, taken: TakenAway, tests: ChangedTests, names: readonly string[]) {
    const { ownChecks, projectChecks, root, diffs } = input;
    this.#input = input;
    this.#taken = taken;
    this.#tests = tests;
    this.#names = [...names, ...ownChecks.flatMap((check) => check.match(/\w+(?=\()/g) ?? [])];
    this.#without = withoutWork(taken, diffs, tests.files, ownChecks);
    this.#commands =
      ownChecks.length > 0
        ? ownChecks.map((check) => withoutLinters(check, root))
        : commandsFor(tests, projectChecks, root);
  }

  async judge(): Promise<Judged> {
    const { place, ownChecks } = this.#input;
    if (this.#without.size === 0) return this.#withoutCode('the task has no work that can be taken away');
    if (this.#commands.length === 0) {
      if (this.#tests.files.length > 0) return this.#withoutCode('no known runner runs the tests that it changed');
      return { ...unjudged('it has no check, and changed no test'), untested: this.#allUnused() };
    }
    if (!place) return this.#withoutCode('work cannot be taken away in your own checkout');

    const first = await this.#firstRun(place);
    if (first.failures.length === 0) return this.#judgePass(first);
    const counted = first.failures.filter((failure) => this.#flawOf(failure) === null);
    if (counted.length === 0) return unjudged(`without the work, ${first.failures.map((one) => this.#flawOf(one))[0]}`);
    const second = await this.#run(place, this.#without);
    const repeated = counted.filter(({ name }) =>
      second.failures.some((one) => one.name === name && this.#flawOf(one) === null),
    );
    if (repeated.length === 0) return unjudged('a test failed without the work, but not a second time');

    // The run with the work also shows that no test needs the functions that none seems to reach.
    const isReadable = this.#tests.files.length > 0 || ownChecks.some((check) => check.includes('('));
    let untested = isReadable ? unreachedFunctions(this.#taken.rewrites, this.#names) : [];
    let control = await this.#run(place, await withWork(this.#taken, untested));
    if (control.failures.length > 0 && untested.length > 0) {
      untested = [];
      control = await this.#run(place, await withWork(this.#taken, []));
    }
    const isSound = control.failures.every(({ name, kind }) => name !== '' && kind !== 'unrelated');
    const shown = isSound
      ? repeated.filter(({ name }) => !control.failures.some((one) => name === '' || one.name === name))
      : [];
    if (shown.length === 0) return unjudged('what fails without the work fails with it too, or reads only its text');
    const names = [...new Set(shown.map(({ name }) => gist(name, 80)))].filter(Boolean);
    const why =
      names.length > 0 ? `without the work, these fail: ${listed(names, 3)}` : 'its check fails without the work';
    return { verdict: 'tested', why, untested };
  }

  /** Tests that load a build need a new one: the old one is either missing, or still holds the work. */
  async #firstRun(place: TestPlace): Promise<Run> {
    const { projectChecks, root, ownChecks } = this.#input;
    const build = buildCommandOf(projectChecks, root);
    const texts = [...ownChecks, ...this.#tests.files.map(({ after }) => after)];
    if (!build) return this.#run(place, this.#without);
    const plain = texts.some((text) => BUILT_PATH.test(text)) ? null : await this.#run(place, this.#without);
    if (plain && hasRelatedFailure(plain)) return plain;
    this.#commands = this.#commands.map((command, at) => (at === 0 ? `(${build}) && ${command}` : command));
    const built = await this.#run(place, this.#without);
    return plain?.failures.length === 0 && !hasRelatedFailure(built) ? plain : built;
  }

  #run(place: TestPlace, texts: Texts): Promise<Run> {
    this.runs++;
    const removed = [...texts].flatMap(([path, text]) => (text === null ? path : []));
    return place.withFiles(texts, async () => {
      const run: Run = { failures: [], testCount: null };
      for (const command of this.#commands) {
        const reader = new FailureReader();
        const { passed, summary } = await place.run(VARIABLES + command, (line) =>
          reader.read(line.replaceAll(`${this.#input.root}/`, '')),
        );
        if (reader.testCount !== null) run.testCount = (run.testCount ?? 0) + reader.testCount;
        if (/^(?:timed out after|interrupted$|could not start|ended by a signal)/.test(summary))
          return { ...run, failures: [{ name: '', kind: 'unrelated', sign: summary }] };
        if (!passed) run.failures.push(...reader.failures(removed));
      }
      return run;
    });
  }

  /** Why a failure shows nothing, or `null` if it counts. */
  #flawOf({ name, kind, sign }: TestFailure): string | null {
    if (kind === 'unrelated') return `the tests could not run: ${gist(sign, 160)}`;
    const { cases, withNewTests, areTrivial } = this.#tests;
    const { rewrites } = this.#taken;
    if (name === '') {
      const isGone = (diff: FileDiff) => isCode(diff) && this.#without.get(diff.path) === null;
      if (this.#input.diffs.some(isGone)) return 'a whole file of code is missing, which would fail any check';
      const asksForType = this.#input.ownChecks.some((check) =>
        /\b(?:typeof|hasattr|callable|isinstance)\b/.test(check),
      );
      return asksForType || (areTrivial && this.#namesNewTests)
        ? 'the check fails, but asserts only that something exists'
        : null;
    }
    const [test] = cases.filter((one) => hasWords(name, one.name)).toSorted((a, b) => b.name.length - a.name.length);
    const isStubbed = rewrites.some(({ stubbed }) => stubbed.length > 0);
    if (test ? test.asserts === 'existence' : areTrivial && withNewTests.some((path) => name.endsWith(path)))
      return `"${gist(name, 80)}" fails, but asserts only that something exists`;
    if (test?.asserts === 'nothing' && kind === 'crash' && isStubbed)
      return `"${gist(name, 80)}" crashes, and asserts nothing`;
    // Where old code could not be brought back exactly, old tests fail whatever the new ones are worth.
    const isInexact = rewrites.some(
      ({ change, stubbed, kept }) => change.status !== 'added' && stubbed.length + kept.length > 0,
    );
    const fresh = cases.filter(({ change }) => change !== 'none');
    const isOld = test ? test.change === 'none' : !fresh.some(({ hasComputedName }) => hasComputedName);
    return isInexact && isOld && fresh.length > 0 ? 'only older tests fail' : null;
  }

  #judgePass({ testCount }: Run): Judged {
    const { diffs, root, ownChecks } = this.#input;
    const { withNewTests } = this.#tests;
    if (testCount === 0 && !this.#tests.areTrivial) return unjudged('the runner ran no test');
    if (withNewTests.length === 0)
      return {
        ...unjudged('it adds no test, and those that it has pass without the work'),
        untested: this.#allUnused(),
      };
    const mayHaveRun = testCount !== null && ownChecks.some((command) => mayRun(command, withNewTests, root));
    if (ownChecks.length > 0 && !this.#namesNewTests && !mayHaveRun)
      return this.#withoutCode('its check passes without the work, and does not run the new tests');
    if (!diffs.some((diff) => isCode(diff) && this.#without.has(diff.path)))
      return this.#withoutCode('it changes no code that its tests could depend on');
    const kept = this.#taken.kept.filter((name) => this.#names.includes(name));
    const isUsed = ({ name }: { name: string }) => this.#names.includes(name);
    if (kept.length > 0 && !this.#taken.rewrites.some(({ stubbed }) => stubbed.some(isUsed)))
      return this.#withoutCode(`its tests use ${listed([...new Set(kept)], 3)}, which cannot be taken away`);
    return {
      verdict: 'hollow',
      why: `the new tests in ${listed(withNewTests, 3)} pass without the work`,
      untested: this.#allUnused(),
    };
  }

  /** For tests that no run can judge. Their text may still show that they are worthless. */
  #withoutCode(why: string): Judged {
    const { areTrivial, withNewTests } = this.#tests;
    if (!areTrivial) return unjudged(why);
    return {
      verdict: 'hollow',
      why: `the new tests in ${listed(withNewTests, 3)} are empty, or assert nothing that the project does`,
    };
  }

  get #namesNewTests(): boolean {
    return this.#commands.some((command) => this.#tests.withNewTests.some((path) => command.includes(path)));
  }

  #allUnused(): NewFunction[] {
    return unreachedFunctions(this.#taken.rewrites, [], true);
  }
}

function hasRelatedFailure({ failures }: Run): boolean {
  return failures.some(({ kind }) => kind !== 'unrelated');
}

function unjudged(why: string): Judged {
  return { verdict: 'unjudged', why };
}

function hasWords(text: string, words: string): boolean {
  const at = text.lastIndexOf(words);
  return words !== '' && at >= 0 && !/\w/.test(text[at - 1] ?? '') && !/\w/.test(text[at + words.length] ?? '');
}
