// Invariant: a pass is reused only for the same command, on the same code, with the same files beside it, the same set-up,
// sandbox, variables and programs. A pass in the user's checkout never stands in for one in a worktree.

import { hash } from 'node:crypto';
import { basename, join, posix } from 'node:path';
import { stepsOf } from '../checks/missing-program.ts';
import type { PassConditions } from '../checks/remembered-passes.ts';
import { repositoryOf } from '../config/project.ts';
import { isWithin, LAYOUT, OWN_PATHS } from '../formats/layout.ts';
import { filesDiffering, linesMatching } from '../git/diffs.ts';
import type { Git } from '../git/git.ts';
import { readStatus } from '../git/status.ts';
import type { Check } from '../kernel/check.ts';
import { fingerprint, statOf } from '../system/file-contents.ts';
import { realPath } from '../system/sandbox/rules.ts';
import { findProgram } from '../system/which.ts';
import { isEngineFile, isSettings } from './set-up/copy.ts';
import { dependencyFolders, packageDigests } from './set-up/installed.ts';
import { readRecord } from './set-up/record.ts';
import type { Workspace } from './workspace.ts';

/** These differ from one terminal or command to the next, and say nothing of the project. */
const INCIDENTAL =
  /^(?:_|(?:OLD)?PWD|SHLVL|COLUMNS|LINES|(?:NO|FORCE)_COLOR|COLORTERM|WINDOWID|STY|GPG_TTY|SECURITYSESSIONID|(?:I?TERM|TMUX|SSH|VSCODE|KITTY|WEZTERM|XDG_SESSION|GNOME_TERMINAL|STARSHIP|VRALPHY)\w*)$/;
/** Steps that read any text in the project. */
const READS_DOCUMENTS =
  /\.md\b|markdown|\b(?:prettier|biome|dprint|deno fmt|mdformat|remark|vale|cspell|codespell|typos|lychee|editorconfig|pre-commit|grep|rg|find|git)\b/;
/** Files that name vralphy's without reading them. */
const NOT_READERS = ['*.md', '*ignore', '*.gitattributes', '*lock.json', '*lock.yaml', '*.lock'];

export function passConditions(workspace: Workspace, git: Git): PassConditions {
  const { root, settings, env } = workspace.setup;
  const { prefix } = repositoryOf(workspace.setup);
  const own = OWN_PATHS.map((path) => prefix + path);
  const isRelevant = (path: string) => !isWithin(path, own) && !isEngineFile(path);
  return {
    async digests() {
      const { checkout, inputs, copied } = readRecord(git);
      if (checkout !== null && inputs === null) return null;
      const files =
        checkout === null
          ? await usersFiles(git, isRelevant)
          : [inputs, Object.entries(copied).filter(([path]) => isRelevant(path))];
      const variables = Object.entries(env).filter(([name]) => !INCIDENTAL.test(name));
      const isConfined = (await workspace.confinement()).sandbox !== null;
      const sandbox = isConfined && [settings.sandboxWritable, settings.sandboxAllow];
      const shared = JSON.stringify([
        checkout,
        files,
        sandbox,
        variables.map((pair) => JSON.stringify(pair)).sort(),
        process.version,
      ]);
      return ({ run, timeoutMs }) => hash('sha1', JSON.stringify([run, timeoutMs, programsOf(run), shared]));
    },

    // `plan` and the start of a build commit the plan and the specs, which few checks read.
    async isSameFor({ run }: Check, tree, other) {
      const differing = await filesDiffering(git, tree, other);
      const isDocument = (path: string) => isWithin(path, own) && /\.md$|(?:config|failures)\.json$/.test(path);
      if (!differing?.every(isDocument)) return false;
      const pattern = [...new Set(differing.map((path) => mentionOf(posix.relative(`/${prefix}`, `/${path}`))))].join(
        '|',
      );
      const text = stepsOf(run, root)
        .map((step) => `${step.text} `)
        .join('\n');
      if (READS_DOCUMENTS.test(text) || new RegExp(pattern).test(text)) return false;
      const excluded = [...NOT_READERS, ...own.filter((path) => path !== prefix + LAYOUT.specs)];
      const pathspecs = excluded.map((glob) => `:(exclude)${glob}`);
      return (await linesMatching(git, tree, pattern, pathspecs)).length === 0;
    },
  };

  /** Those from outside the project, by their place and age, so that an upgrade shows. */
  function programsOf(command: string): unknown[] {
    const names = stepsOf(command, root).flatMap(({ text, program }) => [text.split(' ')[0] ?? '', program]);
    return [...new Set(names)].map((name) => {
      const path = basename(name) === name || name.startsWith('/') ? findProgram(name, env) : null;
      return path && [realPath(path), statOf(realPath(path))?.mtimeMs];
    });
  }
}

/** An extended regular expression for how code that reads this file would name it. */
function mentionOf(path: string): string {
  if (isWithin(path, [LAYOUT.specs])) return `${LAYOUT.specs}[/'" ]`;
  return (path.split('/')[0] ?? path).replace(/\.md$/, '').replaceAll('.', '\\.');
}

/** What a checkout holds besides the staged tree: uncommitted files, ignored settings and installed packages. */
async function usersFiles(git: Git, isRelevant: (path: string) => boolean): Promise<unknown[]> {
  const status = await readStatus(git, { withIgnored: true });
  const uncommitted = status.entries.flatMap(({ path, unstaged }) => (unstaged ? path : []));
  const ignored = status.ignored.map((path) => path.replace(/\/$/, '')).filter(isRelevant);
  const read = [...uncommitted.filter(isRelevant), ...ignored.filter(isSettings)];
  const folders = ignored.filter((path) => statOf(join(git.top, path))?.isDirectory());
  return [
    read.map((path) => [path, fingerprint(git.top, path)]),
    ignored,
    packageDigests(git.top, dependencyFolders(git.top, folders)),
  ];
}
