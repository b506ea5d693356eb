// Each command, MCP tool and view of the dashboard, in a project of a usual size and in one of ten times that.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CHROMIUM } from '../test/support/chromium.js';
import { connect } from '../test/support/mcp-client.js';
import { mockTelegram } from '../test/support/mock-telegram.js';
import { largeProject } from './large-project.js';
import { dashboardOf } from './page.js';
import { CLI, ratioRow, titleOf, write } from './rig.js';

const SCALE = 10;
const USUAL = { tasks: 2000, done: 1500, inLastRun: 100, runs: 100, files: 2000 };

function projectOf(scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, count * scale]));
  const { repo, events } = largeProject(size);
  const issues = Array.from({ length: size.tasks / 20 }, (_, at) => ({ number: at + 1, title: `Issue ${at}` }));
  write(repo.root, { '../issues.json': JSON.stringify(issues) });
  const ids = {
    OLD: 1,
    PRIOR: size.done - 1,
    DONE: size.done,
    PARKED: size.done + 49,
    ASKING: size.done + 98,
    UNSURE: size.done + 198,
    AFAR: size.done + 298,
    LAST: size.tasks,
  };
  const named = (text) => text.replace(/\b[A-Z]{3,}\b/g, (name) => (name in ids ? `T${ids[name]}` : name));
  return { repo, events, named, slowId: `T${size.tasks + 5000}` };
}

const command = (words, { as = `\`${words}\``, ...options } = {}) => ({
  what: as,
  measure: ({ repo, named }) => repo.vralphy(named(words), options).ms,
});

const each = (commands) => commands.split(', ').map((words) => [command(words)]);

/** Its exit code says only that the plan has parked tasks. */
const build = (count, flags, remark = '', env = {}) => ({
  what: `\`build ${count}${flags}\`${remark}`,
  measure: ({ repo }) => {
    const { ms, stdout, stderr } = repo.vralphy(`build ${count}${flags}`, { mayFail: true, env });
    if (!`${stdout}${stderr}`.includes(`${count} verified`)) throw new Error(`The build failed:\n${stdout}${stderr}`);
    return ms;
  },
});

const tab = (typed) =>
  command('__complete', { as: `Tab after \`${typed}\``, env: { VRALPHY_TYPED: `vralphy ${typed} ` } });

async function timeOf(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

const tool = (name, input = () => ({})) => ({
  what: `MCP \`${name}\``,
  measure: (project) =>
    timeOf(async () => {
      const { text, isError } = await project.mcp.call(name, input(project));
      if (isError) throw new Error(`${name}: ${text}`);
    }),
});

const handshake = {
  what: 'MCP start and handshake',
  measure: (project) =>
    timeOf(async () => (project.mcp = await connect({ cli: CLI, cwd: project.repo.root, env: project.repo.env }))),
};

const view = (what, fragment, selector) => ({
  what: `Dashboard: ${what}`,
  measure: ({ web, named }) => web.timed(fragment ? web.go(named(fragment)) : web.open, selector),
});

/** The mock of Telegram lives in this process, which a command must therefore not block. */
const botCommand = (words) => ({
  what: `\`bot ${words}\``,
  measure: ({ repo, telegram }) =>
    timeOf(() =>
      promisify(execFile)(process.execPath, [CLI, 'bot', words], {
        cwd: repo.root,
        env: { ...repo.env, ...telegram.env },
      }),
    ),
});

const botMessage = (text) => ({
  what: `Telegram \`${text}\``,
  measure: ({ telegram, named }) =>
    timeOf(async () => {
      const { message_id: id } = telegram.write(named(text));
      while (!telegram.sent.some((sent) => sent.reply_parameters?.message_id === id)) await sleep(5);
    }),
});

const pairing = {
  what: '`bot onboard`, answered at once',
  async measure({ repo }) {
    let close;
    const telegram = await mockTelegram((closer) => (close = closer));
    // A pairing in the shared home would have every later run talk to the mock.
    const env = { ...repo.env, ...telegram.env, VRALPHY_TELEGRAM_CHAT: '', HOME: join(repo.root, '../home') };
    return timeOf(() => {
      const onboarding = promisify(execFile)(process.execPath, [CLI, 'bot', 'onboard'], { cwd: repo.root, env });
      onboarding.child.stdout.on('data', (text) => text.match(/\/start \w+/)?.forEach((code) => telegram.write(code)));
      return onboarding;
    }).finally(close);
  },
};

const interview = {
  what: '`spec`, with an interview that ends at once',
  measure: ({ repo }) => repo.time('script', ['-qec', `node '${CLI}' spec part-1`, '/dev/null'], { input: '\x04' }).ms,
};

const untimed = (measure) => ({ measure });
const closeMcp = untimed(({ mcp }) => mcp.client.close());
const restoreSpecs = untimed(({ repo }) => repo.git('checkout', '--quiet', 'specs'));
const startBot = untimed(async (project) => {
  const { repo } = project;
  project.telegram = await mockTelegram((close) => (project.closeTelegram = close));
  // Under one state folder, only one project's daemon would listen.
  project.telegram.env.XDG_STATE_HOME = join(repo.root, '../state');
  const options = { cwd: repo.root, env: { ...repo.env, ...project.telegram.env }, stdio: 'ignore' };
  project.daemon = spawn(process.execPath, [CLI, 'bot', 'daemon'], options);
  await botMessage('/help').measure(project);
});
const endBot = untimed(async ({ daemon, closeTelegram }) => {
  daemon.kill();
  await once(daemon, 'exit');
  closeTelegram();
});
const addSlowTask = untimed(({ repo, slowId }) => {
  const line = `- [ ] ${slowId} ${titleOf({ id: 600, seconds: 600 })}`;
  repo.time('sh', ['-c', `grep -q ' ${slowId} ' IMPLEMENTATION_PLAN.md || echo '${line}' >> IMPLEMENTATION_PLAN.md`]);
});
const untilAgentRuns = untimed(async ({ repo }) => {
  const signal = AbortSignal.timeout(120_000);
  const worktrees = () => repo.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).+/gm);
  while (!worktrees().some((top) => existsSync(join(top, 'out-600.txt')))) await sleep(100, null, { signal });
});
const untilRunEnds = untimed(({ repo }) => repo.vralphy('events -f'));
const theLoop = (words, name = 'side') => command(`loops ${words} ${name}`, { as: `\`loops ${words}\`` });
const ciStep = (verb, args) => command(`ci ${verb} ${args}`, { as: `\`ci ${verb}\`` });
const backToMain = untimed(({ repo }) => repo.git('checkout', '--quiet', 'main'));
const addRemote = untimed(({ repo }) => {
  repo.git('clone', '--quiet', '--bare', '.', '../remote.git');
  repo.git('-C', '../remote.git', 'update-ref', 'HEAD', `HEAD~${USUAL.inLastRun}`);
  repo.git('remote', 'add', 'origin', '../remote.git');
});
const startSlowLoop = untimed(async ({ repo, slowId }) => {
  repo.vralphy(`build --detach --worktree --branch slow --task ${slowId}`);
  await untilAgentRuns.measure({ repo });
});

/** The steps of a scenario need those before them. Scenarios that change nothing come first. */
const SCENARIOS = [
  ...each('status, tasks, tasks --json, tasks show DONE, logs, logs DONE, logs OLD, events, report, report --all'),
  ...each('review --list, review show DONE, review show OLD, loops, loops --all, skills, memory, memory search refund'),
  ...each(
    'memory prime refund, agents, engines, hats, hooks, cleanup --dry-run, init --no-ai --dry-run, plan --dry-run, build --dry-run, verify --dry-run',
  ),
  ...each('skills show skill-9, memory show mem-9-a, hats show one -H hats.yml, hats validate -H hats.yml'),
  ...each('hats graph -H hats.yml, completions bash, tutorial'),
  [command('doctor', { mayFail: true })],
  ...['tasks show', 'build --spec', 'events'].map((typed) => [tab(typed)]),
  [
    handshake,
    tool('status'),
    tool('tasks', () => ({ state: 'open', offset: 400 })),
    tool('task', ({ named }) => ({ id: named('DONE') })),
    tool('specs', () => ({ offset: 1900 })),
    tool('report'),
    tool('events', ({ events }) => ({ after: events - 100 })),
    tool('logs', ({ named }) => ({ task: named('DONE') })),
    closeMcp,
  ],
  CHROMIUM && [
    untimed(async (project) => (project.web = await dashboardOf(project.repo))),
    view('open', null, '.bar'),
    view('graph', 'view=graph', '.node'),
    view('specs', 'view=specs', '.criterion'),
    view('report', 'view=report', '.lead'),
    view('runs', 'view=runs', '.run >> text=verified'),
    view('a task', 'task=DONE', 'dialog pre'),
    untimed(({ web }) => web.close()),
  ],
  [addRemote, command('report --pr')],
  [command('review accept DONE'), command('review drop DONE'), command('review redo PRIOR Again')],
  [command('spec part-1 --from RALPH.md', { as: '`spec --from`' }), restoreSpecs],
  [interview, restoreSpecs],
  [pairing],
  [startBot, botCommand('status'), botCommand('test'), botMessage('/status'), botMessage('/answer AFAR Yes'), endBot],
  ...each('init --no-ai, memory add Retry, tasks add More, tasks import ../issues.json, tasks retry PARKED'),
  ...each('tasks answer UNSURE Yes, tasks drop LAST, memory delete mem-9-a, scaffold mine, plan 1, run . -n 1'),
  [
    command('run -H hats.yml -p Go', {
      as: '`run -H`, whose agent calls `emit`',
      env: { BENCH_AGENT_RUNS: 'vralphy emit LOOP_COMPLETE >&2' },
    }),
  ],
  [build(1, '')],
  [build(1, '', ', whose agent calls `ask`', { BENCH_AGENT_RUNS: 'vralphy ask Which --timeout 0.1s >&2' })],
  [build(5, '', ', each agent adding a note', { BENCH_NOTE: '\\n  - It took a new index.' })],
  [build(4, ' --parallel 4')],
  [
    build(1, ' --worktree --branch side'),
    ...['history', 'diff', 'logs', 'merge'].map((verb) => theLoop(verb)),
    command('loops prune'),
  ],
  [
    untimed(build(1, ' --worktree --branch held').measure),
    untimed(({ repo }) => repo.vralphy('loops merge held', { env: { BENCH_RED: '1' }, mayFail: true })),
    theLoop('retry', 'held'),
  ],
  [
    untimed(({ repo }) => repo.git('commit', '--quiet', '--all', '--allow-empty', '-m', 'Start a workflow')),
    ciStep('tasks', 'night ../start.bundle'),
    untimed(build(1, '').measure),
    ciStep('pack', '../tasks/one.bundle'),
    backToMain,
    ciStep('enter', 'night ../start.bundle'),
    ciStep('land', '../tasks ../landed.bundle'),
    backToMain,
  ],
  [
    addSlowTask,
    startSlowLoop,
    theLoop('stop', 'slow'),
    command('loops attach slow', { as: '`loops attach`', env: { SHELL: 'true' } }),
    theLoop('resume --dry-run', 'slow'),
    theLoop('discard --yes', 'slow'),
  ],
  [
    addSlowTask,
    untimed(handshake.measure),
    tool('answer', ({ named }) => ({ id: named('ASKING'), text: 'The first' })),
    tool('start_plan', () => ({ passes: 1 })),
    untilRunEnds,
    tool('start_build', ({ slowId }) => ({ tasks: [slowId] })),
    untilAgentRuns,
    ...['status', 'tasks add More'].map((words) => command(words, { as: `\`${words}\`, during a run` })),
    ...['steer Hurry', 'pause', 'resume'].map((words) => command(words)),
    tool('steer', () => ({ text: 'Hurry' })),
    tool('pause'),
    tool('resume'),
    tool('stop', () => ({ now: true })),
    untilRunEnds,
    closeMcp,
  ],
  [
    addSlowTask,
    untimed(({ repo, slowId }) => repo.vralphy(`build --detach --task ${slowId}`)),
    untilAgentRuns,
    command('stop --now'),
    untilRunEnds,
  ],
  // The edit waits for the stopped run to write its report, which would count as the time of the cleanup.
  [untimed(({ repo }) => repo.vralphy('tasks add Last')), command('cleanup --force')],
].filter(Boolean);

/** `only` is a pattern for the rows to measure. */
export default async function* growth(only = '') {
  const isChosen = ({ what }) => what !== undefined && new RegExp(only).test(what);
  const [usual, large] = [1, SCALE].map(projectOf);
  for (const step of SCENARIOS.filter((scenario) => scenario.some(isChosen)).flat()) {
    const [one, ten] = [await step.measure(usual), await step.measure(large)];
    if (isChosen(step)) yield ratioRow(`Ten times the size: ${step.what}`, ten, one, SCALE);
  }
}
