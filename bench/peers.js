// The backlog, and how the other tools are given it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository, titleOf } from './rig.js';

export const tasks = JSON.parse(readFileSync(new URL('backlog.json', import.meta.url), 'utf8'));
export const LONGEST_CHAIN_MS = 12_000;

const levelOf = ({ after }) => 1 + Math.max(0, ...after.map((id) => levelOf(tasks[id - 1])));

/** How to run each other tool from a folder in which `npm i --ignore-scripts ralphy-cli ralph-tui bun` has run. */
const PEERS = {
  ralphy: (modules) => ({
    command: [
      join(modules, 'ralphy-cli/dist/ralphy-linux-x64'),
      ...'--yaml tasks.yaml --parallel --max-parallel 4'.split(' '),
    ],
    env: { BENCH_COMMITS: '1' },
    more: {
      'tasks.yaml': `tasks:\n${tasks.map((task) => `  - title: ${titleOf(task)}\n    completed: false\n    parallel_group: ${levelOf(task)}\n`).join('')}`,
    },
  }),
  'ralph-tui': (modules) => ({
    command: [
      join(modules, '@oven/bun-linux-x64/bin/bun'),
      join(modules, 'ralph-tui/dist/cli.js'),
      ...'run --prd prd.json --agent claude --headless --no-setup --no-notify --iterations 100 --parallel 4'.split(' '),
      '--direct-merge',
    ],
    more: {
      '.gitignore': '.ralph-tui\n',
      '.ralph-tui/config.toml': 'autoCommit = true\niterationDelay = 0\n',
      'prd.json': JSON.stringify({
        name: 'backlog',
        userStories: tasks.map((task) => ({
          id: `US-${task.id}`,
          title: titleOf(task),
          description: 'Do it.',
          acceptanceCriteria: [],
          priority: 1,
          passes: false,
          dependsOn: task.after.map((id) => `US-${id}`),
        })),
      }),
    },
  }),
};

/** Runs each tool that is installed under `BENCH_PEERS`, in a repository with these further files and variables. */
export function* runPeers({ more: files = {}, env: variables = {} } = {}) {
  for (const [tool, peer] of Object.entries(PEERS)) {
    const { command, env, more } = peer(join(process.env.BENCH_PEERS ?? '', 'node_modules'));
    const [program, ...args] = command;
    if (!process.env.BENCH_PEERS || !existsSync(program)) continue;
    const repo = repository({ more: { ...more, ...files } });
    const { ms } = repo.time(program, args, {
      env: { ...env, ...variables },
      mayFail: true,
      input: '',
      timeout: 300_000,
    });
    yield { tool, repo, ms };
  }
}
