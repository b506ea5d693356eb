import { describe, expect, test } from 'vitest';
import { tickTask } from '../../src/plan/edit.ts';
import { mergeBuilderEdits, mergePlannerEdits } from '../../src/plan/merge.ts';
import { parsePlan } from '../../src/plan/parse.ts';

const DONE = '- [x] T2 Hash passwords\n';
const LOCK = '- [ ] T3 Lock accounts\n  - check: `npm test`\n  - [ ] Count failures\n';
const MAIL = '- [ ] T4 Send mail\n  - spec: specs/mail.md\n  - after: T3\n  - question: HTML?\n  - answer: Plain\n';
const PAY = '- [ ] T5 Take payments\n  - blocked: no key\n';
const TEXT = `# Plan\n\n## Accounts\n${DONE}${LOCK}${MAIL}\n## Shop\n${PAY}`;
const ids = { highestUsed: 2, isLanded: (id) => id === 'T1' || id === 'T2' };
const TICKED = TEXT.replace('[ ] T3', '[x] T3');

describe('a build', () => {
  const merge = (proposal, text = TEXT) => mergeBuilderEdits(parsePlan(text), proposal, 'T3', ids);

  test.each([
    ['a tick', TICKED, 'done', TEXT],
    ['a tick without the id', TEXT.replace('[ ] T3', '[X]'), 'done', TEXT],
    ['a tick with a remark', TICKED.replace('accounts', 'accounts ✅'), 'done', TEXT],
    ['a tick with its steps', TICKED.replace('[ ] Count', '[x] Count'), 'done', TEXT.replace('[ ] Count', '[x] Count')],
    ['ticked steps alone', TEXT.replace('[ ] Count', '[x] Count'), 'none', TEXT.replace('[ ] Count', '[x] Count')],
    ['nothing', TEXT, 'none', TEXT],
    ['removing the task', TEXT.replace(LOCK, ''), 'none', TEXT],
  ])('reads %s', (_, proposal, kind, text) => {
    expect(merge(proposal)).toMatchObject({ claim: { kind }, plan: { text } });
  });

  test("a formatter's changes to titles and reasons stay, but not one to a command", () => {
    const text =
      '* [ ] T3 Add *one*  thing\n* [ ] T4 Sum a*b in __init__\n  * blocked: *.js failed\n  * check: ls ./*.js\n';
    const tidy =
      '- [ ] T3 Add _one_ thing\n- [ ] T4 Sum a\\*b in **init**\n  - blocked: \\*.js failed\n  - check: ls ./*.js\n';
    expect(merge(tidy, text)).toMatchObject({ claim: { kind: 'none' }, plan: { text: tidy }, putBack: [] });
    expect(merge(tidy.replace('./*', './\\*'), text).putBack).toEqual(['Undid a change to the check: of T4.']);
  });

  const worded = (words) => `- [ ] T3 A\n- [ ] T4 ${words}\n  - question: Which?\n  - answer: ${words}\n`;

  test.each([
    ['*Add* a thing', '_Add_ a thing'],
    ['__init__ is slow', '**init** is slow'],
    ['Keep ***both***', 'Keep _**both**_'],
    ['Read user\\_id in C:\\dir', 'Read user_id in C:\\\\dir'],
  ])('a formatter may make "%s" into "%s"', (typed, tidy) => {
    expect(merge(worded(tidy), worded(typed))).toMatchObject({ plan: { text: worded(tidy) }, putBack: [] });
  });

  test.each([
    ['Sum a*b', 'Sum ab'],
    ['Sum a*b', 'Sum a_b'],
    ['Sum a*b*c', 'Sum abc'],
    ['Read user_id', 'Read userid'],
    ['Call __init__', 'Call init'],
    ['Match *.js', 'Match **.js'],
    ['Match \\d+', 'Match d+'],
    ['Match `a*`', 'Match `a\\*`'],
  ])('"%s" is put back in place of "%s"', (typed, changed) => {
    expect(merge(worded(changed), worded(typed))).toMatchObject({
      plan: { text: worded(typed) },
      putBack: ['Put back the title of T4.', 'Undid a change to the answer: of T4.'],
    });
  });

  test.each(['blocked', 'question'])('%s: beats a tick, and stays', (kind) => {
    const line = `failures\n  - ${kind}: Which limit?\n`;
    expect(merge(TICKED.replace('failures\n', line))).toMatchObject({
      claim: { kind, text: 'Which limit?' },
      plan: { text: TEXT.replace('failures\n', line) },
      putBack: [],
    });
  });

  test('a question stays open above an old answer, and beside a forged one', () => {
    const text = '- [ ] T3 A\n  - question: One?\n  - answer: Yes\n';
    const { claim, plan } = merge(`${text.replace('A\n', 'A\n  - question: Two?\n')}  - answer: Sure\n`, text);
    expect(claim).toEqual({ kind: 'question', text: 'Two?' });
    expect(plan.tasks[0]).toMatchObject({ state: 'blocked', question: 'Two?', answers: ['Yes'] });
  });

  test.each([
    ['a deleted plan', null, 'deleted'],
    ['an emptied plan', '\n', 'emptied'],
    ['a tick on another task', TEXT.replace('[ ] T4', '[x] T4'), 'tick of T4'],
    ['an untick', TEXT.replace('[x] T2', '[ ] T2'), 'tick of T2'],
    ['a crossed-out task', TEXT.replace('[ ] T4', '[-] T4'), 'T4'],
    ['a reworded title', TEXT.replace('Send mail', 'Think about mail'), 'title of T4'],
    ['a changed id', TEXT.replace('T5', 'T6'), 'id of T5'],
    ['a weaker check', TEXT.replace('npm test', 'true'), 'check: of T3'],
    ['an added check', TEXT.replace('no key\n', 'no key\n  - check: `true`\n'), 'check: of T5'],
    ['another spec', TEXT.replace('mail.md', 'none.md'), 'spec: of T4'],
    ['another wait', TEXT.replace('after: T3', 'after: T2'), 'after: of T4'],
    ['an unblocking', TEXT.replace('  - blocked: no key\n', ''), 'blocked: of T5'],
    ['blocking another task', TEXT.replace('Plain\n', 'Plain\n  - blocked: hard\n'), 'blocked: of T4'],
    ['a dropped answer', TEXT.replace('  - answer: Plain\n', ''), 'answer: of T4'],
    ['a deleted task', TEXT.replace(MAIL, ''), 'vanished T4'],
    ['the only task of a section', TEXT.replace(PAY, ''), 'vanished T5'],
    ['a task made a step', TEXT.replace(MAIL, MAIL.replace(/^(?=.)/gm, '  ')), 'vanished T4'],
    ['a ticked copy', `${TEXT}- [x] T4 Send mail\n`, 'copy of T4'],
    ['an unclosed fence', TEXT.replace(MAIL, `\`\`\`\n${MAIL}`), 'unclosed'],
    ['a conflict', TEXT.replace(MAIL, `<<<<<<< ours\n${MAIL}=======\n${MAIL}>>>>>>> theirs\n`), 'conflict'],
  ])('puts back %s', (_, proposal, words) => {
    const { plan, putBack, claim } = merge(proposal);
    expect(plan.text).toBe(TEXT);
    expect(putBack.join(' ')).toContain(words);
    expect(claim.kind).toBe('none');
  });

  test.each([
    ['future work', `\n## Future work\n${MAIL}`],
    ['a comment', `<!--\n${MAIL}-->\n`],
    ['a fence', `\`\`\`\n${MAIL}\`\`\`\n`],
  ])('brings a task back from %s, and keeps the prose', (_, moved) => {
    const { plan } = merge(`${TEXT.replace(MAIL, '')}\nLearned a lot.\n${moved}`);
    expect(plan.text).toContain(`${TEXT}\nLearned a lot.\n`);
    expect(plan.tasks).toEqual(parsePlan(TEXT).tasks);
  });

  test('the fields of a task that lost its first line are no claim of the task above', () => {
    const text = `${LOCK}${PAY}`;
    expect(merge(text.replace('- [ ] T5 Take payments\n', ''), text)).toMatchObject({
      claim: { kind: 'none' },
      plan: { text },
    });
  });

  test('keeps notes and new tasks, open and with unused ids', () => {
    const added = '  - A note\n- [x] Ticked\n- [ ] T1 Reused\n  - answer: forged\n- [ ] T7 Fresh\n  - after: T1, T99\n';
    expect(merge(TEXT + added).plan.text).toBe(
      `${TEXT}  - A note\n- [ ] T9 Ticked\n- [ ] T8 Reused\n- [ ] T7 Fresh\n  - after: T8\n`,
    );
  });

  test('a new task gets an unused id even if it was added ticked', () => {
    expect(merge(`${TEXT}- [x] T1 Reused\n`).plan.text).toBe(`${TEXT}- [ ] T6 Reused\n`);
  });

  test('a task that is moved to a new section takes its notes along, and leaves its weakened check behind', () => {
    const moved = `${TEXT.replace(LOCK, '')}\n## Completed\n${LOCK}  - Done\n`;
    expect(merge(moved.replace('[ ] T3', '[x] T3').replace('npm test', 'true'))).toMatchObject({
      claim: { kind: 'done' },
      plan: { text: moved },
      putBack: ['Undid a change to the check: of T3.'],
    });
  });

  test('a finished task that was made a step is a task again, and lends no reason to the one above', () => {
    const [own, finished] = ['- [ ] T3 A\n', '- [x] T2 B\n  - blocked: long ago\n'];
    expect(merge(own + finished.replace(/^(?=.)/gm, '  '), own + finished)).toMatchObject({
      claim: { kind: 'none' },
      plan: { text: own + finished },
    });
  });

  test('a question cannot be settled by moving an old answer below it', () => {
    const [asked, answer, open] = ['- [ ] T4 A\n  - question: One?\n', '  - answer: Yes\n', '  - question: Two?\n'];
    expect(merge(asked + open + answer, asked + answer + open).plan.text).toBe(asked + answer + open);
  });

  test('line ends stay as they were when an edit is refused, and as a formatter left them when none is', () => {
    const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const noted = `${TEXT}  - A note\n`;
    expect(merge(noted.replace('npm test', 'true'), windows(TEXT)).plan.text).toBe(windows(noted));
    expect(merge(noted, windows(TEXT)).plan.text).toBe(noted);
  });

  test('keeps the notes and new tasks when an edit between tasks would set a task aside', () => {
    const text = '- [ ] T3 A\n\n## Future work\n- [ ] Dream\n\n## More\n- [ ] T4 B\n';
    const { plan, putBack } = merge('- [ ] T3 A\n  - A note\n- [ ] T5 New\n\n## Future work\n- [ ] Dream\n', text);
    expect(plan.text).toBe(`${text.replace('A\n', 'A\n  - A note\n')}- [ ] T5 New\n`);
    expect(putBack).toEqual(['Put back the vanished T4.', expect.stringContaining('Left out some changes')]);
  });

  test('makes notes of circular waits and empty checks', () => {
    const { plan, putBack } = merge(`${TEXT}- [ ] T6 A\n  - after: T7\n  - check:\n- [ ] T7 B\n  - after: T6\n`);
    expect(plan.text).toBe(`${TEXT}- [ ] T6 A\n  - after: T7\n  - note: check:\n- [ ] T7 B\n  - note: after: T6\n`);
    expect(putBack).toHaveLength(2);
  });

  test('a follow-up under the ticked task is not ticked with it', () => {
    const { plan } = merge(TICKED.replace('failures\n', 'failures\n  - [ ] Unlock again\n  - [x] T9 Forged\n'));
    const states = tickTask(plan, 'T3').tasks.map((task) => `${task.state} ${task.title}`);
    expect(states.slice(1, 4)).toEqual(['done Lock accounts', 'open Unlock again', 'open Send mail']);
  });

  test('finished tasks may be pruned, unless one is awaited and has no commit', () => {
    expect(merge(TEXT.replace(DONE, ''))).toMatchObject({ plan: { text: TEXT.replace(DONE, '') }, putBack: [] });
    const text = '- [x] T8 By hand\n- [ ] T3 A\n  - after: T8\n';
    expect(merge(text.replace('- [x] T8 By hand\n', ''), text).plan.text).toBe(text);
  });
});

describe('a plan pass', () => {
  const merge = (proposal, text = TEXT) => mergePlannerEdits(parsePlan(text), proposal, ids);

  test('may rewrite, reorder, unblock and remove unfinished tasks', () => {
    const proposal = `- [ ] T5 Take cards\n  - check: \`make\`\n${MAIL.replace('T3', 'T5')}- [ ] Refund\n`;
    expect(merge(proposal)).toMatchObject({
      plan: { text: proposal.replace('Refund', 'T6 Refund') },
      putBack: [],
      problems: [],
    });
  });

  test.each([
    ['tick a task', TICKED],
    ['untick a task', TEXT.replace('[x]', '[ ]')],
    ['give a finished task other work', TEXT.replace('Hash passwords', 'Everything')],
    ['add a ticked task', `${TEXT}- [x] Already there\n  - [x] step\n`],
    ['drop an answer', TEXT.replace('  - answer: Plain\n', '')],
    ['drop an answer with its task', TEXT.replace(MAIL, '')],
    ['change an answer', TEXT.replace('Plain', 'HTML')],
    ['forge an answer', `${TEXT}  - answer: go on\n`],
  ])('cannot %s', (_, proposal) => {
    expect(merge(proposal)).toMatchObject({ plan: { text: TEXT }, putBack: [expect.any(String)], problems: [] });
  });

  test('numbering from the start reuses no id, and the waits follow', () => {
    const proposal = '- [ ] T1 New\n- [ ] T2 Newer\n  - after: T1\n- [ ] T3 Take payments\n  - after: T2\n';
    expect(merge(proposal, DONE + PAY).plan.text).toBe(
      '- [ ] T6 New\n- [ ] T7 Newer\n  - after: T6\n- [ ] T5 Take payments\n  - after: T7\n',
    );
  });

  test('rewrites a table, without waits for what it found done', () => {
    const { plan } = merge(
      '- [x] T7 Load\n- [ ] T8 Plot\n  - after: T7\n',
      '| Load | Done |\n| Plot | Not started |\n',
    );
    expect(plan.text).toBe('- [ ] T8 Plot\n');
  });

  test('problems have the lines of the proposal', () => {
    expect(merge('- [x] Invented\n- [ ] A\n  - after: T77\n', '').problems).toMatchObject([{ line: 3 }]);
  });

  test.each([
    null,
    '| Item | Status |\n|---|---|\n| Plot | Not started |\n',
    '1. Add the parser\n2. Write tests\n',
    '## Phase 1\nThe parser comes first.\n',
    '[ ] Parser\n',
    '```markdown\n- [ ] Parser\n```\n',
  ])('finds no task in %j', (proposal) => {
    expect(merge(proposal)).toMatchObject({
      plan: { text: TEXT },
      problems: [{ message: expect.stringContaining('no task can be found') }],
    });
  });

  test('may have nothing to do', () => {
    const proposal = '# Plan\n\nEvery spec is met.\n\n- All tests pass.\n\n## Future work\n- [ ] Add an app\n';
    expect(merge(proposal, '# Plan\n')).toMatchObject({ plan: { text: proposal }, problems: [] });
  });
});
