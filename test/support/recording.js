// A project with its git folder, its home and its worktrees, as one text file that does not depend on where it was made.
// Each part starts with a line `-- name --`. It holds a file, a link's target, the staged paths or the commits.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';

const COMMITS = 'commits, as git fast-export writes them';
const STAGED = 'staged in ';
const LINK = 'link at ';
const HEADING = /^-- (.+) --\n/m;
/** Git's binary files, and those that `git init` and the test's own set-up provide. */
const NOT_RECORDED =
  /^repo\/\.git\/(objects\/|config$|(worktrees\/[^/]+\/)?(index|COMMIT_EDITMSG)$)|^home\/\.gitconfig$/;

/** Replaces what depends on `base`, the folder that holds `repo`, `home` and `tmp`, with placeholders. */
export function withPlaceholders(text, base) {
  return Object.entries(placeholders(base)).reduce((sofar, [name, value]) => sofar.replaceAll(value, name), text);
}

export function filledIn(text, base) {
  return Object.entries(placeholders(base)).reduce((sofar, [name, value]) => sofar.replaceAll(name, value), text);
}

function placeholders(base) {
  // vralphy names the folder of a project's worktrees after the path of its records.
  return { '{{BASE}}': base, '{{PATH_HASH}}': hash('sha1', join(base, 'repo/.git/vralphy')).slice(0, 12) };
}

export function pack(base, env) {
  const git = gitIn(join(base, 'repo'), env);
  const parts = ['repo', 'home', 'tmp']
    .flatMap((folder) => readdirSync(join(base, folder), { recursive: true, withFileTypes: true }))
    .flatMap((entry) => {
      const file = join(entry.parentPath, entry.name);
      const path = relative(base, file);
      if (entry.isSymbolicLink()) return [[LINK + path, readlinkSync(file)]];
      return entry.isFile() && !NOT_RECORDED.test(path) ? [[path, readFileSync(file, 'utf8')]] : [];
    })
    .sort(([a], [b]) => a.localeCompare(b, 'en'));
  for (const checkout of checkouts(git)) {
    const staged = git(['-C', checkout, 'diff', '--cached', '--name-only']);
    if (staged) parts.push([STAGED + relative(base, checkout), staged]);
  }
  parts.push([COMMITS, exportCommits(git)]);
  // The line end after each part belongs to the format, so a file that has none at its end comes back without one.
  return withPlaceholders(parts.map(([name, text]) => `-- ${name} --\n${text}\n`).join(''), base);
}

export function unpack(recording, base, env) {
  const git = gitIn(join(base, 'repo'), env);
  const [, ...pieces] = filledIn(recording, base).split(HEADING);
  const parts = new Map();
  for (let at = 0; at < pieces.length; at += 2) parts.set(pieces[at], pieces[at + 1].slice(0, -1));

  git(['init', '--quiet', '--template=']);
  git(['fast-import', '--quiet'], parts.get(COMMITS));
  rmSync(join(base, 'repo/.git/refs/recorded'), { recursive: true });
  const files = [...parts].filter(([name]) => name !== COMMITS && !name.startsWith(STAGED));
  const write = ([name, text]) => {
    const file = join(base, name.replace(LINK, ''));
    mkdirSync(dirname(file), { recursive: true });
    if (name.startsWith(LINK)) symlinkSync(text, file);
    else writeFileSync(file, text);
  };
  files.forEach(write);
  for (const checkout of checkouts(git)) {
    git(['-C', checkout, 'read-tree', 'HEAD']);
    git(['-C', checkout, 'update-index', '--add', '--remove', '--stdin'], parts.get(STAGED + relative(base, checkout)));
    git(['-C', checkout, 'update-index', '-q', '--refresh']);
  }
  // Recovery takes whatever is newer than a run's pulse file for the user's own change, so those are written last.
  files.filter(([path]) => basename(path) === 'pulse').forEach(write);
}

/** Includes the commits that only a reflog, a detached HEAD or a journal names. */
function exportCommits(git) {
  const objects = git(['cat-file', '--batch-all-objects', '--batch-check']);
  const commits = objects.match(/^\w+(?= commit )/gm);
  const tips = git(['merge-base', '--independent', ...commits]).match(/\w+/g);
  const refs = tips.map((_, index) => `refs/recorded/${index}`);
  for (const [index, ref] of refs.entries()) git(['update-ref', ref, tips[index]]);
  const stream = git(['fast-export', ...refs]);
  for (const ref of refs) git(['update-ref', '-d', ref]);
  return stream;
}

const checkouts = (git) => git(['worktree', 'list', '--porcelain']).match(/(?<=^worktree ).*/gm);

function gitIn(cwd, env) {
  return (args, input = '') => execFileSync('git', args, { cwd, env, input, encoding: 'utf8' });
}
