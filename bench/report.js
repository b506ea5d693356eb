import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, ms, repository, row, titleOf } from './rig.js';

const TASKS = 1000;
const CRITERIA_IN_A_SPEC = 20;
const ACTIVITIES_IN_A_TASK = 60;
const ROUNDS = 7;

const ids = Array.from({ length: TASKS }, (_, index) => index + 1);
const specOf = (id) => `specs/part-${Math.ceil(id / CRITERIA_IN_A_SPEC)}.md`;
const planWith = (done) =>
  ids
    .map((id) => `- [${id <= done ? 'x' : ' '}] T${id} ${titleOf({ id })}\n  - spec: ${specOf(id)}#AC${id}\n`)
    .join('');

/** One task is really built. The others are copies of its commit and its part of the journal. */
export function longRun() {
  const specs = {};
  for (const id of ids) specs[specOf(id)] = `${specs[specOf(id)] ?? ''}- AC${id}: Job ${id} leaves its file.\n`;
  const repo = repository({ tasks: [], more: { ...specs, 'IMPLEMENTATION_PLAN.md': planWith(0) } });
  repo.vralphy('build 1');
  repo.time('git', ['fast-import', '--quiet'], { input: ids.slice(1).map(commitOf).join('') });
  repo.git('reset', '--quiet', '--hard');
  const { folder } = JSON.parse(repo.vralphy('status --json').stdout).run;
  const events = lengthen(join(folder, 'journal.jsonl'), repo.git('rev-list', '--reverse', `-${TASKS}`, 'HEAD'));

  const { tasks, specs: traced } = JSON.parse(repo.vralphy('report --json').stdout);
  const built = traced.flatMap(({ criteria }) => criteria).filter(({ status }) => status === 'built');
  if (tasks.length !== TASKS || built.length !== TASKS) throw new Error('The report lacks some of the tasks.');
  return { repo, run: `${TASKS.toLocaleString('en')} tasks and ${events.toLocaleString('en')} events`, events };
}

export default function* report() {
  const { repo, run } = longRun();
  const commands = ['status', 'report'];
  const medians = interleaved(
    ROUNDS,
    commands.map((command) => () => repo.vralphy(command).ms),
  );
  for (const [at, took] of medians.entries())
    yield row(`\`${commands[at]}\` on a run of ${run}, against one second`, ms(took), took / 1000, 1);
}

function commitOf(id) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  return [
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${Math.floor(Date.now() / 1000)} +0000\n`,
    data(`Do job ${id}\n\nVralphy-Spec: ${specOf(id)}#AC${id}\nVralphy-Task: T${id}\n`),
    id === 2 ? 'from refs/heads/main^0\n' : '',
    `M 100644 inline out-${id}.txt\n${data('done\n')}`,
    `M 100644 inline IMPLEMENTATION_PLAN.md\n${data(planWith(id))}`,
  ].join('');
}

/** Returns how many events the journal then has. */
function lengthen(journal, commits) {
  const entries = readFileSync(journal, 'utf8').trim().split('\n').map(JSON.parse);
  const [from, to] = ['attempt-started', 'landed'].map((wanted) => entries.findIndex(({ type }) => type === wanted));
  const activity = Array(ACTIVITIES_IN_A_TASK).fill({ v: 1, type: 'activity', text: 'editing src/7/file-7.js' });
  const attempt = entries
    .slice(from, to + 1)
    .flatMap((one) => (one.type === 'agent-started' ? [one, ...activity] : one));
  const copies = commits
    .trim()
    .split('\n')
    .flatMap((commit, at) => {
      const task = { id: `T${at + 1}`, title: titleOf({ id: at + 1 }) };
      return attempt.map((one) => ({ ...one, ...(one.task && { task }), ...(one.commit && { commit }) }));
    });
  const all = [...entries.slice(0, from), ...copies, ...entries.slice(to + 1)];
  const lines = all.map((one, at) => `${JSON.stringify({ ...one, seq: at + 1, at: entries[0].at + at })}\n`);
  writeFileSync(journal, lines.join(''));
  return all.length;
}
