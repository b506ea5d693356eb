// A project that has been built for a long time. One task is really built, and the past is made of copies of that run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { independentTasks, repository, seeded, titleOf, write } from './rig.js';

const TASKS_IN_A_SPEC = 20;
const ACTIVITIES_IN_AN_ATTEMPT = 60;
const RUNS_IN_A_LOOP = 5;
const START = Date.UTC(2025, 0, 1);
const WORDS =
  `account archive audit basket billing cache calendar comment coupon digest export filter import inbox invoice
ledger locale login order payment profile quota receipt refund report schedule search session upload webhook`.split(
    /\s/,
  );

const random = seeded(Number(process.env.BENCH_SEED ?? 1) * 104_729);
const words = (count) => Array.from({ length: count }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
const partOf = (id) => Math.ceil(id / TASKS_IN_A_SPEC);
const citationOf = (id) => `specs/part-${partOf(id)}.md#AC${((id - 1) % TASKS_IN_A_SPEC) + 1}`;
const inGroups = (items, count) =>
  numbers(count).map((n) => items.slice(((n - 1) * items.length) / count, (n * items.length) / count));

/**
 * A twentieth of the runs are the checkout's own, and the others belong to loops that have been merged. There is a spec
 * and a lesson for every 20 tasks, and a skill for every 100.
 */
export function largeProject({ tasks: count, done, inLastRun, runs, files }) {
  const tasks = numbers(count).map((id) => ({ id, title: `Add the ${words(3)} ${titleOf({ id })}` }));
  const more = { 'IMPLEMENTATION_PLAN.md': planOf(tasks, done), ...documents(count) };
  const repo = repository({ tasks: [], files, more, check: 'test -z "$BENCH_RED"' });
  // Otherwise the first build would have every finished spec examined.
  repo.env.VRALPHY_EXAM = 'false';
  const landed = tasks.slice(0, done);
  repo.time('git', ['fast-import', '--quiet'], { input: landed.map((task) => commitOf(task, files)).join('') });
  repo.git('reset', '--quiet', '--hard');
  const commits = repo.git('rev-list', '--reverse', 'HEAD').trim().split('\n');
  for (const task of landed) Object.assign(task, { base: commits[task.id - 1], commit: commits[task.id] });

  const shares = [...inGroups(landed.slice(0, -inLastRun), runs - 1), landed.slice(-inLastRun)];
  const inLoops = runs - Math.ceil(runs / 20);
  const [state, model] = [join(repo.root, '.git/vralphy'), modelRun()];
  for (const [at, some] of inGroups(shares.slice(0, inLoops), inLoops / RUNS_IN_A_LOOP).entries()) {
    const folder = join(state, 'loops', `loop-${at}`);
    write(folder, { 'loop.json': JSON.stringify(mergedLoop(`loop-${at}`, folder, some.flat())) });
    for (const share of some) writeRun(folder, share, model);
  }
  const events = shares.slice(inLoops).map((share) => writeRun(state, share, model));
  return { repo, events: events.at(-1) };
}

/** One chain runs through the whole plan, a section's tasks fan out from its first, and one open task in 50 is parked. */
function planOf(tasks, done) {
  const entry = ({ id, title }) => {
    const place = (id - 1) % TASKS_IN_A_SPEC;
    const after = [
      place === 0 ? id > 1 && id - 2 : id % 2 ? id - 2 : id - place,
      place > 3 && id % 2 === 0 && random() < 0.2 && id - 3,
    ].filter(Boolean);
    const parked = id > done && id % 100;
    return [
      place === 0 && `\n## Part ${partOf(id)}: ${words(2)}\n`,
      `- [${id <= done ? 'x' : ' '}] T${id} ${title}`,
      `  - spec: ${citationOf(id)}`,
      after.length > 0 && `  - after: ${after.map((other) => `T${other}`).join(', ')}`,
      random() < 0.3 && `  - check: \`test -f specs/part-${partOf(id)}.md\``,
      random() < 0.5 && `  - See \`src/${words(1)}.js\`: it returns a \`Promise<Page>\` of the ${words(8)}.`,
      random() < 0.02 && `  \`\`\`js\n  load('${words(2)}');\n  \`\`\``,
      parked === 49 && `  - blocked: The ${words(4)} is missing.`,
      parked === 98 && `  - question: Which ${words(3)} is meant?`,
    ].filter(Boolean);
  };
  return `# Plan\n${tasks.flatMap(entry).join('\n')}\n`;
}

function documents(tasks) {
  const criterion = (n) => `- AC${n}: Given a ${words(4)}, the ${words(5)} is kept.\n`;
  const spec = (n) => [
    `specs/part-${n}.md`,
    `# Part ${n}\n\n${words(80)}.\n\n## Acceptance criteria\n\n${numbers(TASKS_IN_A_SPEC).map(criterion).join('')}`,
  ];
  const skill = (n) => [
    `.claude/skills/skill-${n}/SKILL.md`,
    `---\nname: skill-${n}\ndescription: How to ${words(8)}\n---\n${words(200)}\n`,
  ];
  const lesson = (n) =>
    `### mem-${n}-a\n> Mind the ${words(14)}.\n<!-- tags: ${words(1)} | created: 2025-01-01 -->\n\n`;
  return {
    ...Object.fromEntries([...numbers(partOf(tasks)).map(spec), ...numbers(tasks / 100).map(skill)]),
    '.vralphy/memories.md': `# Memories\n\n## Patterns\n\n${numbers(partOf(tasks)).map(lesson).join('')}`,
    'hats.yml':
      'event_loop: {starting_event: go}\nhats: {one: {description: Ends, triggers: [go], publishes: [LOOP_COMPLETE]}}\n',
    'RALPH.md': `---\nagent: claude -p\n---\n${titleOf({ id: 0 })}\n`,
  };
}

function commitOf({ id, title }, files) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const file = id % files;
  return [
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${Math.floor(Date.now() / 1000)} +0000\n`,
    data(`${title}\n\nVralphy-Spec: ${citationOf(id)}\nVralphy-Task: T${id}\n`),
    id === 1 ? 'from refs/heads/main^0\n' : '',
    `M 100644 inline src/${file % Math.ceil(Math.sqrt(files))}/file-${file}.js\n${data(`// ${words(20)}\n`)}`,
  ].join('');
}

function modelRun() {
  const repo = repository({ tasks: independentTasks(1), files: 1 });
  const entries = repo.vralphy('build --json').stdout.trim().split('\n').map(JSON.parse);
  const [from, to] = ['attempt-started', 'landed'].map((wanted) => entries.findIndex(({ type }) => type === wanted));
  const activity = numbers(ACTIVITIES_IN_AN_ATTEMPT).map(() => ({ type: 'activity', text: `editing ${words(2)}.js` }));
  const attempt = entries.slice(from, to).flatMap((one) => (one.type === 'agent-started' ? [one, ...activity] : one));
  const said = () =>
    `${JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text: words(30) }] } })}\n`;
  const log = numbers(10).map(said).join('') + readFileSync(attempt.find((one) => one.log).log);
  return { opening: entries.slice(0, from), attempt, landing: entries[to], ending: entries.slice(to + 1), log };
}

/** Every tenth task takes two attempts. Returns how many events the journal has. */
function writeRun(state, tasks, { opening, attempt, landing, ending, log }) {
  const startedAt = START + tasks[0].id * 200_000;
  const runId = `${new Date(startedAt)
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-')}-1`;
  const folder = join(state, 'runs', runId);
  const logOf = ({ type }) => join(folder, type === 'agent-started' ? 'agent.log' : 'check.log');
  const rejection = { type: 'rejected', task: {}, attempt: 1, of: 3, reason: 'test failed', fault: 'check' };
  const copies = tasks.flatMap(({ id, title, commit }) =>
    [...(id % 10 === 0 ? [...attempt, rejection] : []), ...attempt, { ...landing, commit }].map((one) =>
      one.task ? { ...one, task: { id: `T${id}`, title } } : one,
    ),
  );
  const lines = [...opening, ...copies, ...ending].map((one, at) => {
    const own = one.header ? { header: { ...one.header, runId } } : one.log && { log: logOf(one) };
    return JSON.stringify(Object.assign({ v: 1, seq: 0, at: 0 }, one, own, { seq: at + 1, at: startedAt + at * 2000 }));
  });
  write(folder, { 'journal.jsonl': `${lines.join('\n')}\n`, 'agent.log': log, 'check.log': 'ok\n', pulse: 'ended' });
  return lines.length;
}

function mergedLoop(id, folder, tasks) {
  const tip = tasks.at(-1).commit;
  return {
    id,
    branch: `vralphy/${id}`,
    ownsBranch: true,
    top: join(folder, 'worktree'),
    prefix: '',
    base: tasks[0].base,
    isSetUp: true,
    startedAt: START + tasks[0].id * 200_000,
    invocation: { options: {}, flags: {}, variables: {} },
    process: null,
    settled: tasks.map(({ commit }) => commit),
    held: [],
    removed: { tip, ref: `refs/vralphy/loops/${id}` },
    events: [],
  };
}
