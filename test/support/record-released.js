// Records what a released vralphy stores, and what it says about it. See test/fixtures/released/README.md.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { pack, withPlaceholders } from './recording.js';

const FAKE_ENGINE = fileURLToPath(new URL('fake-engine.cjs', import.meta.url));
/** Runs are ordered by their start, so a recorded one must be older than the clock of any machine that tests. */
const RECORDED_AT = Date.parse('2025-01-15T12:00:00Z');
const PLAN = 'IMPLEMENTATION_PLAN.md';
const CHECK = '! cat broken 2>/dev/null';
const ABOUT_A_BUILD = ['status', 'tasks', 'report', 'review', 'logs'];
const ABOUT_A_RUN = ['status', 'report', 'logs'];

const planOf = (...tasks) => `# Plan\n\n${tasks.map((task, index) => `- [ ] T${index + 1} ${task}\n`).join('')}`;

/** Both workers have written part of their task and ticked it. */
function twoWorkersInHand(a) {
  if (a.task === 'T1') return a.finish();
  a.write(`partial-${a.task}.txt`);
  a.tick();
  a.signal(a.task);
  return a.hang();
}
const FOR_WORKERS = planOf('One', 'Two\n  - after: T1', 'Three\n  - after: T1');

/**
 * `agent` is a script for `fake-engine.cjs`. `play` drives the released CLI. `ask` lists the commands whose `--json`
 * output is recorded.
 */
const SCENARIOS = {
  'finished-build': {
    config: {
      engine: 'claude',
      checks: [CHECK, { name: 'notes', run: 'true', timeout: '5m', paths: ['notes/**'] }],
      hooks: { afterTask: 'true' },
      timeout: '1h',
      budget: 20,
    },
    files: {
      'specs/auth.md': '# Auth\n\n## Acceptance criteria\n\n- AC1 Passwords are hashed.\n- AC2 Accounts lock.\n',
      [PLAN]: planOf(
        'Hash passwords\n  - spec: specs/auth.md#AC1\n  - check: `test -f T1.txt`',
        'Add a logger',
        'Lock accounts\n  - spec: specs/auth.md#AC2',
        'Choose a colour',
        'Unlock accounts\n  - after: T3',
      ),
    },
    agent(a) {
      if (a.task === 'T4') return a.note('question: Red or blue?');
      if (a.task === 'T1') a.sh('vralphy memory add "Accounts need TZ=UTC" --type fix --tags accounts');
      if (a.task === 'T3') a.write('broken', `attempt ${a.attempt}\n`);
      return a.finish();
    },
    async play({ run }) {
      await run('build', 3);
      await run('review accept T1');
      await run(['review', 'redo', 'T2', 'Use the existing logger']);
    },
    ask: [...ABOUT_A_BUILD, 'report --all', 'tasks show T3', 'review show T1', 'memory', 'hooks'],
  },

  'killed-build': {
    files: { [PLAN]: planOf('One', 'Two', 'Three'), '.gitignore': 'local.cfg\n' },
    agent(a) {
      if (a.task === 'T1') return a.finish();
      a.write('partial-T2.txt');
      a.tick();
      if (a.attempt === 1) return a.write('broken', 'The sum is wrong\n');
      a.sh('rm broken notes.txt local.cfg');
      a.note('Halfway there');
      a.sh('vralphy memory add "Sums start at zero"');
      return a.hang();
    },
    async play({ write, cutOff }) {
      write({ 'notes.txt': 'My notes\n', 'local.cfg': 'My settings\n' });
      await cutOff('build', 'SIGKILL');
    },
    ask: [...ABOUT_A_BUILD, 'tasks show T2'],
  },

  'killed-in-check': {
    config: { checks: ['if [ -f T1.txt ] && [ "$HANG" ]; then touch check.out "$HANG"; sleep 600; fi'] },
    files: { [PLAN]: planOf('One') },
    agent: (a) => a.finish(),
    play: ({ cutOff }) => cutOff('build', 'SIGKILL'),
    ask: ['status', 'tasks', 'report'],
  },

  'killed-parallel': {
    files: { [PLAN]: FOR_WORKERS },
    agent: twoWorkersInHand,
    play: ({ cutOff }) => cutOff('build --parallel 2', 'SIGKILL', ['T2', 'T3']),
    ask: ABOUT_A_BUILD,
  },

  'stopped-parallel': {
    files: { [PLAN]: FOR_WORKERS },
    agent: twoWorkersInHand,
    play: ({ cutOff }) => cutOff('build --parallel 2', 'SIGTERM', ['T2', 'T3']),
    ask: ['status', 'tasks', 'report'],
  },

  loops: {
    files: { [PLAN]: planOf('One', 'Two', 'Three', 'Four') },
    agent(a) {
      if (a.task !== 'T3') return a.finish();
      a.write('partial-T3.txt');
      return a.hang();
    },
    async play({ run, cutOff }) {
      await run('build --worktree --branch ready --task T1');
      await cutOff('build --worktree --branch stopped --task T2,T3', 'SIGTERM');
    },
    ask: ['status', 'tasks', 'report', 'loops', 'loops history ready', 'loops history stopped', 'loops diff ready'],
  },

  'killed-prompt': {
    files: { 'prompt-tidy.md': 'Tidy up.\n\n- [ ] First\n- [ ] Second\n' },
    agent(a) {
      if (a.call > 1) return a.hang();
      a.write('first.txt', 'first\n');
      a.sh("sed -i 's/\\[ \\] First/[x] First/' .ralph/tidy/checklist.md");
      return 'COMMIT_MSG: feat: first';
    },
    play: ({ cutOff }) => cutOff('run prompt-tidy.md --commit per-iteration', 'SIGKILL'),
    ask: ABOUT_A_RUN,
  },

  'stopped-prompt': {
    agent(a) {
      a.write('left-over.txt', 'left over\n');
      return a.hang();
    },
    async play({ write, cutOff }) {
      write({ 'notes.txt': 'My notes\n' });
      await cutOff('run -p Work --commit on-stop', 'SIGTERM');
    },
    ask: ['status', 'report'],
  },

  'killed-hats': {
    files: {
      'ralph.yml': `event_loop:
  starting_event: work.start
  prompt: The goal
hats:
  maker: { description: Makes it, triggers: [work.start], publishes: [work.made] }
  judge: { description: Judges it, triggers: [work.made], publishes: [LOOP_COMPLETE] }
`,
    },
    agent(a) {
      if (a.role === 'judge') return a.hang();
      return a.sh('ralph tools task ensure Polish --key polish; ralph emit work.made "The first draft"');
    },
    play: ({ cutOff }) => cutOff('run', 'SIGKILL'),
    ask: ABOUT_A_RUN,
  },
};

const [cli, folder, ...names] = process.argv.slice(2);
if (!folder) throw new Error('Usage: node test/support/record-released.js CLI FOLDER [SCENARIO...]');
mkdirSync(folder, { recursive: true });
for (const name of names.length > 0 ? names : Object.keys(SCENARIOS)) await record(name, SCENARIOS[name]);

async function record(name, scenario) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'vralphy-record-')));
  const project = setUp(base, scenario);
  await scenario.play(project);
  const stored = pack(base, project.env);
  const answers = {};
  for (const command of scenario.ask) {
    const output = await project.run(`${command} --json`);
    answers[command] = command === 'logs' ? output.trim().split('\n').map(JSON.parse) : JSON.parse(output);
  }
  const said = withPlaceholders(`${JSON.stringify(answers, null, 1)}\n`, base);
  writeFileSync(join(folder, `${name}.txt`), withoutProcesses(stored));
  writeFileSync(join(folder, `${name}.json`), withoutProcesses(said));
  rmSync(base, { recursive: true });
}

/** Gives every recorded process an id above the largest that Linux or macOS uses, so that none is ever alive. */
function withoutProcesses(text) {
  return text
    .replaceAll(/("pid": ?)\d+/g, (_, key) => `${key}4200000`)
    .replaceAll(/("started": ?)"[^"]*"/g, '$1"long ago"')
    .replaceAll(/(?<=\/lock\/)\d+\.\w+/g, `4200000.${Buffer.from('long ago').toString('hex')}`);
}

/** A committed project with a home and a PATH of its own, on which the only engine is the fake one. */
function setUp(base, { files = {}, config = {}, agent }) {
  const [root, home, tmp, bin, fake] = ['repo', 'home', 'tmp', 'bin', 'fake'].map((name) => join(base, name));
  const which = (tool) => execFileSync('sh', ['-c', `which ${tool}`], { encoding: 'utf8' }).trim();
  const writeIn = (place, texts) => {
    for (const [path, text] of Object.entries(texts)) {
      mkdirSync(dirname(join(place, path)), { recursive: true });
      writeFileSync(join(place, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  };

  const secondsBack = Math.round((Date.now() - RECORDED_AT) / 1000);
  const source = String(agent).startsWith('agent(') ? `({ ${agent} }).agent` : agent;
  writeIn(fake, {
    'script.cjs': `exports.script = ${source};`,
    'clock.cjs': `const now = Date.now;
      globalThis.Date = class extends Date {
        constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
        static now() { return now() - ${secondsBack}000; }
      };`,
  });
  writeIn(bin, {
    claude: `#!/bin/sh
      case $1 in
        --version) echo '2.1.0 (Claude Code)' ;;
        auth) echo '{"loggedIn":true}' ;;
        *) exec node '${FAKE_ENGINE}' "$@" ;;
      esac`,
    git: `#!/bin/sh
      now="$(($(date +%s) - ${secondsBack})) +0000"
      GIT_AUTHOR_DATE=$now GIT_COMMITTER_DATE=$now exec '${which('git')}' "$@"`,
  });
  mkdirSync(tmp);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const tool of 'sh env cat rm sed touch sleep date ps'.split(' ')) symlinkSync(which(tool), join(bin, tool));
  writeIn(home, { '.gitconfig': '[user]\nname = Tester\nemail = tester@example.com\n' });
  writeIn(root, { '.vralphy/config.json': `${JSON.stringify({ checks: [CHECK], ...config })}\n`, ...files });

  const env = {
    PATH: bin,
    HOME: home,
    TMPDIR: tmp,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    GIT_CONFIG_NOSYSTEM: '1',
    FAKE_ENGINE_DIR: fake,
    HANG: join(fake, 'signal-hanging'),
    NODE_OPTIONS: `--require "${join(fake, 'clock.cjs')}"`,
  };
  const firstCommit = "git init -q --template= -b main && git add -A && git commit -q -m 'By the user'";
  execFileSync('sh', ['-c', firstCommit], { cwd: root, env });

  function start(args) {
    const words = Array.isArray(args) ? args : args.split(' ');
    return spawn(process.execPath, [resolve(cli), ...words], { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] });
  }
  return {
    env,
    write: (texts) => writeIn(root, texts),
    async run(args, expectedCode = 0) {
      const child = start(args);
      const [chunks, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
      const output = Buffer.concat(chunks).toString();
      if (code !== expectedCode) throw new Error(`${args} exited with ${code}:\n${output}`);
      return output;
    },
    /** Sends the signal once the agents have given theirs, and waits until the run's end is recorded. */
    async cutOff(args, signal, awaited = ['hanging']) {
      const child = start(args);
      child.stdout.resume();
      await until(() => awaited.every((name) => existsSync(join(fake, `signal-${name}`))));
      child.kill(signal);
      await once(child, 'close');
      const pulses = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('/pulse'));
      await until(() => pulses.every((path) => readFileSync(join(root, path), 'utf8') !== ''));
    },
  };
}

async function until(isSo) {
  const signal = AbortSignal.timeout(60_000);
  while (!isSo()) await sleep(50, undefined, { signal });
}
