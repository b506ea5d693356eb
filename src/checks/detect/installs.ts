// What is known about each install command that detection can write. `init` puts these in the config as `setup`, so
// they are recognised by their text.

import { posix } from 'node:path';
import { split } from 'shlex';

export interface Install {
  command: string;
  toolchain: 'node' | 'python' | 'php' | 'ruby' | 'elixir' | 'other';
  /** Relative to the project's root. */
  folder: string;
  /** Downloads without running any code of the project's or of a package's, so it may have credentials. */
  fetch?: string;
  /** Does the rest, and may run such code. */
  finish?: string;
  /** The same two steps for a folder that has most of its packages already. They leave other packages alone. */
  update: { fetch?: string; finish?: string };
}

type Steps = Pick<Install, 'fetch' | 'finish' | 'update'>;
type Table = [RegExp, (command: string) => Steps][];

const FOLDER_CHANGE = /^cd ('[^']*'|[\w./@%+=:,-]+) && /;
const PIP =
  /^(?:python3 -m venv (?:\.?venv|env)|(?:\.?venv|env)\/bin\/python -m pip install(?: -r [\w.-]+| -e '?\.[\w,[\]]*'?)+)$/;

/** `npm rebuild` runs every script that an install would, but for the project's own `prepare`. */
const NPM_SCRIPTS = 'npm rebuild && npm run prepare --if-present';

const NODE: Table = [
  [
    /^npm (?:ci|install --no-package-lock)$/,
    (command) => ({
      fetch: `${command} --ignore-scripts --no-audit --no-fund`,
      finish: NPM_SCRIPTS,
      update: { fetch: 'npm install --no-save --ignore-scripts --no-audit --no-fund', finish: 'npm rebuild' },
    }),
  ],
  [
    /^pnpm install --(?:frozen|no)-lockfile$/,
    (command) => always({ fetch: `${command} --ignore-scripts`, finish: 'pnpm rebuild --recursive --pending' }),
  ],
  [
    /^yarn install --(?:frozen|no)-lockfile$/,
    // Without `--force`, Yarn 1 takes the packages for built, and runs none of their scripts.
    (command) => always({ fetch: `${command} --ignore-scripts`, finish: `${command} --prefer-offline --force` }),
  ],
  [/^yarn install --immutable$/, (command) => always({ fetch: `${command} --mode=skip-build`, finish: command })],
  [
    /^bun install --(?:frozen-lockfile|no-save)$/,
    // Bun runs a package's scripts only as it installs it, so the first step serves to fill its cache.
    (finish) => ({ fetch: `${finish} --ignore-scripts && rm -rf node_modules`, finish, update: { finish } }),
  ],
];

const PYTHON: Table = [
  [
    /^uv sync(?: --frozen)?(?: --(?:group|extra) [\w.-]+)*$/,
    (command) => {
      const fetch = `${command} --inexact --no-build --no-install-workspace`;
      return { fetch, finish: command, update: { fetch, finish: `${command} --inexact` } };
    },
  ],
  [/^(?:poetry install --no-interaction|pdm (?:sync|install)|pipenv sync --dev)$/, (finish) => always({ finish })],
  // A worktree's environment is made from the user's, in place of these commands.
  [PIP, () => ({ update: {} })],
];

const PHP: Table = [
  [/^composer install --no-interaction$/, (finish) => always({ fetch: `${finish} --no-scripts --no-plugins`, finish })],
];

/** A Gemfile and a mix.exs are programs, so no part of these installs has credentials. */
const RUBY: Table = [
  [
    /^\(?bundle check \|\| (?:bundle install|\(bundle config set --local path vendor\/bundle && bundle install\))\)?$/,
    (finish) => ({ finish, update: { finish: 'bundle install' } }),
  ],
];
const ELIXIR: Table = [[/^mix deps\.get$/, (finish) => always({ finish })]];

/** These fill a cache that the worktrees share with the checkout. */
const OTHER: Table = [
  [/^(?:go mod download|cargo fetch --locked)$/, (fetch) => ({ fetch, update: {} })],
  [/^deno install --frozen$/, (finish) => ({ finish, update: {} })],
];

const TABLES: [Install['toolchain'], Table][] = [
  ['node', NODE],
  ['python', PYTHON],
  ['php', PHP],
  ['ruby', RUBY],
  ['elixir', ELIXIR],
  ['other', OTHER],
];

/** Returns `null` for a command of the user's own, which may do anything. */
export function knownInstall(line: string): Install | null {
  let [folder, command] = ['.', line];
  for (let change = FOLDER_CHANGE.exec(command); change; change = FOLDER_CHANGE.exec(command)) {
    folder = posix.join(folder, ...split(change[1] ?? ''));
    command = command.slice(change[0].length);
  }
  for (const [toolchain, table] of TABLES) {
    const steps = table.find(([pattern]) => pattern.test(command))?.[1](command);
    if (steps) return { command, toolchain, folder, ...steps };
  }
  return null;
}

function always(steps: Install['update']): Steps {
  return { ...steps, update: steps };
}
