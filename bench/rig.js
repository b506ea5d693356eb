// Scratch repositories, a scripted engine and timers. Nothing here can reach an installed engine.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../bin/vralphy.js', import.meta.url));

const base = realpathSync(mkdtempSync(join(tmpdir(), 'vralphy-bench-')));
process.on('exit', () => rmSync(base, { recursive: true, force: true }));

// The engine takes the time that its task's title states, writes one file and ticks its box. Other tools pass their
// prompt as an argument.
const ENGINE = `#!/bin/sh
case "$1" in --version) echo '2.1.0 (Claude Code)'; exit ;; esac
find='s/.*job-\\([0-9]*\\)-takes-\\([0-9.]*\\)s\\..*/\\1 \\2/p'
if [ -n "$VRALPHY_RUN_ID" ]; then set -- $(sed -n "$find"); else set -- $({ cat; echo "$*"; } | sed -n "$find" | tail -n 1); fi
[ "\${2:-0}" = 0 ] || { sleep "$2" & }
echo >> "$BENCH_CALLS"
eval "$BENCH_AGENT_RUNS"
case "$VRALPHY_ROLE" in
  plan) echo "- [ ] Planned by $$" >> "$VRALPHY_PLAN_FILE" ;;
  spec) echo '- AC21: One more.' >> specs/part-1.md ;;
  exam) echo "$BENCH_EXAM" > "$VRALPHY_EXAM_DIR/exam.md" ;;
  *) echo done > "out-$1.txt" ;;
esac
if [ -n "$VRALPHY_TASK_ID" ]; then
  sed "s/^- \\[ \\] \\($VRALPHY_TASK_ID .*\\)/- [x] \\1$BENCH_NOTE/" "$VRALPHY_PLAN_FILE" > "$BENCH_CALLS.$$"
  cat "$BENCH_CALLS.$$" > "$VRALPHY_PLAN_FILE"
elif [ -n "$BENCH_COMMITS" ]; then git add -A && git commit -qm work
fi
wait
echo '{"type":"result","subtype":"success","is_error":false,"result":"<promise>COMPLETE</promise>","total_cost_usd":0}'
`;

export function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

// Stands for a `gh` that is logged in and finds no pull request.
const GH = `#!/bin/sh
case "$2" in list) echo '[]' ;; create) cat > /dev/null; echo https://github.invalid/pull/1 ;; esac
`;

write(base, {
  'bin/claude': ENGINE,
  'bin/gh': GH,
  'home/.gitconfig': '[user]\nname = Bench\nemail = bench@example.com\n',
});
symlinkSync(process.execPath, join(base, 'bin/node'));

/** A PATH on which this script stands for the engine. */
export function pathWithEngine(script) {
  const folder = mkdtempSync(join(base, 'engine-'));
  write(folder, { claude: script });
  return `${folder}:${base}/bin:/usr/bin:/bin`;
}

/** The scripted engine reads this out of its brief. */
export const titleOf = ({ id, seconds = 0 }) => `job-${id}-takes-${seconds}s.`;

export function planOf(tasks) {
  const after = (task) => (task.after?.length ? `  - after: ${task.after.map((id) => `T${id}`).join(', ')}\n` : '');
  return `# Plan\n\n${tasks.map((task) => `- [ ] T${task.id} ${titleOf(task)}\n${after(task)}`).join('')}`;
}

export const independentTasks = (count) => Array.from({ length: count }, (_, index) => ({ id: index + 1 }));

export function repository({ tasks, files = 100, check = 'true', more = {} }) {
  const folder = mkdtempSync(join(base, 'case-'));
  const [root, calls] = [join(folder, 'repo'), join(folder, 'calls')];
  const env = {
    PATH: `${base}/bin:/usr/bin:/bin`,
    HOME: join(base, 'home'),
    BENCH_CALLS: calls,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const sources = Array.from({ length: files }, (_, index) => [
    `src/${index % Math.ceil(Math.sqrt(files))}/file-${index}.js`,
    `export const n = ${index};\n`,
  ]);
  write(root, {
    ...Object.fromEntries(sources),
    ...(tasks && {
      'IMPLEMENTATION_PLAN.md': planOf(tasks),
      '.vralphy/config.json': JSON.stringify({ checks: [check] }),
    }),
    ...more,
  });
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8' });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '-A');
  git('-c', 'gc.auto=0', 'commit', '--quiet', '-m', 'start');
  if (files > 1000) git('gc', '--quiet');

  /** Milliseconds from start to exit, and the output. */
  function time(program, args, { mayFail = false, env: extra, ...options } = {}) {
    const startedAt = performance.now();
    const run = spawnSync(program, args, {
      cwd: root,
      env: { ...env, ...extra },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      ...options,
    });
    if (run.status !== 0 && !mayFail)
      throw new Error(`${program} ${args.join(' ')} failed:\n${run.stdout}${run.stderr}`);
    return { ms: performance.now() - startedAt, stdout: run.stdout, stderr: run.stderr };
  }
  return {
    root,
    env,
    git,
    time,
    vralphy: (args, options) => time(process.execPath, [CLI, ...args.split(' ')], options),
    calls: () => readFileSync(calls, 'utf8').length,
  };
}

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median of each measure, taken in turns so that a busy moment of the machine affects them all alike. */
export function interleaved(rounds, measures) {
  const samples = Array.from({ length: rounds }, () => measures.map((measure) => measure()));
  return measures.map((_, index) => median(samples.map((sample) => sample[index])));
}

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

/** A row that compares two times. Without `limit`, it is there for comparison and is not judged. */
export function ratioRow(what, time, baseline, limit) {
  const ratio = time / baseline;
  const measured = `${ms(time)} / ${ms(baseline)} = ${ratio.toFixed(2)}×`;
  return { what, measured, floor: limit && `${limit}×`, isMet: ratio <= limit };
}
