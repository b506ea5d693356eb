// A test that is written to fail cannot land alone, as the checks would be red. This finds the task that makes it pass.

import { overlapWith, stemsIn } from '../../formats/relevance.ts';
import type { ListTask } from './task-list.ts';

const TESTS = String.raw`(?:tests?|specs|test (?:cases|suite))\b|テスト|测试|測試|테스트`;
const WRITES_TESTS = new RegExp(
  String.raw`^(?:(?:write|add|create|extend|update)\s+(?:(?!(?:and|with|for|to|in|of)\b)\S+\s+){0,4}|(?:(?:contract|integration|unit|e2e|end-to-end|acceptance|component|failing|property|api)\s+){0,2})(?:${TESTS})(?! (?:director|folder|fixture|helper|util|data|config|setup|script|runner|framework))`,
  'i',
);
const MUST_FAIL =
  /\b(?:must|should|will|to|they|it|tests?) (?:initially )?fail\s*(?:$|[).,;:*_]|first|until|before|initially|now|at first|on unfixed)|\bfailing\b(?: \w+){0,2} test|\btests?[- ]first\b|\bbefore (?:the )?implement/im;
const RED = /\b(?:TDD|RED|FAILS?|FIRST)\b/;
const TEST_HEADING = new RegExp(TESTS, 'i');
const BUILD_HEADING = /implement|\bcore\b|\bgreen\b|実装|实现|實作|구현/i;
const CLOSING_HEADING = /polish|document|clean-?up|cross-cutting|validation|verification/i;
const JOURNEY = /\b(?:integration|e2e|end-to-end)\b/i;
const FILE = /[\w.-]+(?=\.[a-z]{1,5}\b)/gi;
const ROUTE = /\b(?:GET|POST|PUT|PATCH|DELETE) `?\/[\w/{}:.-]*[\w}]/g;
const COMMON = new Set(
  stemsIn('a an the and to of for in on with add create write implement test unit contract src spec'),
);

/** Maps each test-first task to the task that makes it pass. */
export function pairTests(tasks: readonly ListTask[]): Map<ListTask, ListTask> {
  const first = tasks.map((_, at) => isTestFirst(tasks, at));
  const pairs = new Map<ListTask, ListTask>();
  for (const [at, test] of tasks.entries()) {
    if (!first[at]) continue;
    const start = first.indexOf(false, at);
    if (start < 0) break;
    const end = first.indexOf(true, start);
    const following = tasks.slice(start, end < 0 ? undefined : end);
    const named = tasks.slice(start).findLast((one, offset) => !first[start + offset] && makesPass(one, test));
    const partner = named ?? partnerAmong(test, candidatesFor(test, following));
    if (partner) pairs.set(test, partner);
  }
  return pairs;
}

function isTestFirst(tasks: readonly ListTask[], at: number): boolean {
  const task = tasks[at];
  if (!task) return false;
  const { name = '', intro = [] } = task.sections.at(-1) ?? {};
  const saysSo = (text: string) => MUST_FAIL.test(text) || RED.test(text);
  if (/^(?:implement|make|fix|refactor)\b/i.test(task.subject)) return false;
  const isUnderTests =
    TEST_HEADING.test(name) && !BUILD_HEADING.test(name.replace(/before .*/i, '')) && !/^phase.*story/i.test(name);
  if (TEST_HEADING.test(task.subject) && MUST_FAIL.test(task.text)) return true;
  if (!isUnderTests && !WRITES_TESTS.test(task.subject)) return false;
  if (saysSo(task.text) || saysSo([name, ...intro].join('\n'))) return true;
  // With no word of it, tests are first if they open a story, or if their heading is followed by the implementation's.
  const next = tasks.slice(at).find((other) => other.sections.at(-1) !== task.sections.at(-1));
  if (isUnderTests && BUILD_HEADING.test(next?.sections.at(-1)?.name ?? '')) return true;
  const sameStory = (other: ListTask) => task.story !== null && other.scope === task.scope;
  const builds = (other: ListTask) => sameStory(other) && !WRITES_TESTS.test(other.subject);
  return !tasks.slice(0, at).some(builds) && tasks.slice(at + 1).some(builds);
}

function makesPass(task: ListTask, test: ListTask): boolean {
  return /\bpass|\bgreen\b/i.test(task.text) && task.mentions.includes(test);
}

/** The rest of its story or heading or, where the tests have one of their own, all until the closing phase. */
function candidatesFor(test: ListTask, following: readonly ListTask[]): readonly ListTask[] {
  const near = following.filter(({ scope }) => scope === test.scope);
  if (near.length > 0) return near;
  const building = following.filter(({ sections }) => !CLOSING_HEADING.test(sections[0]?.name ?? ''));
  return building.length > 0 ? building : following;
}

/** A test that comes too late still passes, and one that comes too early does not. So in doubt it takes the later task. */
function partnerAmong(test: ListTask, candidates: readonly ListTask[]): ListTask | undefined {
  const sharing = (keysOf: (text: string) => string[]) => {
    const keys = keysOf(test.subject);
    return candidates.findLast(({ subject }) => keysOf(subject).some((key) => keys.includes(key)));
  };
  return (
    candidates.findLast((task) => task.mentions.includes(test) || test.mentions.includes(task)) ??
    sharing((text) => text.match(ROUTE) ?? []) ??
    sharing(fileNamesIn) ??
    (JOURNEY.test(test.subject) ? undefined : closestInWords(test, candidates)) ??
    candidates.at(-1)
  );
}

/** `test_cart.py`, `cart.test.ts` and `Cart.ts` all give `cart`. */
function fileNamesIn(text: string): string[] {
  return (text.match(FILE) ?? []).map((name) => name.toLowerCase().replace(/^test_|[._-]?(?:tests?|spec)$|[_-]/g, ''));
}

function closestInWords(test: ListTask, candidates: readonly ListTask[]): ListTask | undefined {
  const wordsOf = ({ subject }: ListTask) =>
    stemsIn(subject.replace(/\S+\/\S+/g, ' '))
      .filter((word) => !COMMON.has(word))
      .join(' ');
  const texts = candidates.map(wordsOf);
  const scores = texts.map(overlapWith(wordsOf(test), texts));
  const best = Math.max(...scores);
  return candidates.findLast((_, at) => (scores[at] ?? 0) >= best / 2);
}
