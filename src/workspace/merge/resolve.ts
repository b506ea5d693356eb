// Resolves the conflicts between two tasks that need no agent.
//
// Invariant: a file is resolved only if the result holds all that each side added, no name is defined by both, and it
// parses wherever both sides did. Whether it also works is for the checks to say.

import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parseAllDocuments } from 'yaml';
import { parse as parseSource } from '../../checks/syntax/parse.ts';
import { bestEffort } from '../../errors.ts';
import { parseJsonc } from '../../formats/jsonc.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import { mergeLines, readSides, type Sides } from '../../git/conflicts.ts';
import type { Git } from '../../git/git.ts';
import { hasConflictMarkers } from '../../git/patches.ts';
import type { GitWorkspace } from '../set-up/commands.ts';
import { mergeGoMod } from './go-mod.ts';
import { mayJoinNewFiles, mergeInsertions } from './insertions.ts';
import { mergeJson } from './json.ts';
import { remakeLockfile } from './lockfiles.ts';
import { mergeToml } from './toml.ts';

/** Call this while the index has the sides of each conflict. Returns the files that are left for an agent. */
export async function resolveConflicts(workspace: GitWorkspace, conflicts: readonly string[]): Promise<string[]> {
  const { git } = workspace;
  const left: string[] = [];
  for (const path of conflicts.filter((one) => !isLockfile(one))) {
    // Without markers it is a link, a binary or a deleted file, or its attributes forbid merging it.
    const sides = hasConflictMarkers(git.top, path) ? await readSides(git, path) : null;
    const text = sides && (await mergeFile(git, path, sides));
    if (text === null) left.push(path);
    else writeFileSync(join(git.top, path), text);
  }
  const canLock = !left.some(isManifest);
  for (const path of conflicts.filter(isLockfile))
    if (!canLock || !(await remakeLockfile(workspace, path))) left.push(path);
  return left;
}

/** `null` where it takes an agent. */
export async function mergeFile(git: Git, path: string, sides: Sides): Promise<string | null> {
  const byStructure = isManifest(path) ? mergeManifest(path, sides) : null;
  if (byStructure !== null) return byStructure;
  const mayJoin = sides.base !== '' || mayJoinNewFiles(path, sides);
  const resolve = (conflict: Sides) => (conflict.base === '' ? mergeInsertions(path, conflict) : null);
  const byLines = mayJoin ? await mergeLines(git, sides, resolve) : null;
  if (byLines !== null && (await parsesAsWell(path, byLines, sides))) return byLines;
  // In JSON, a new last entry also changes the line before it, which gets a comma.
  return path.endsWith('.json') ? mergeJson(sides, { onlyAdditions: true }) : null;
}

function mergeManifest(path: string, sides: Sides): string | null {
  if (path.endsWith('.json')) return mergeJson(sides);
  if (path.endsWith('.toml')) return mergeToml(sides);
  return basename(path) === 'go.mod' ? mergeGoMod(sides) : null;
}

/** A template, or syntax that is newer than the parser, does not parse on either side. Nothing is then known. */
async function parsesAsWell(path: string, merged: string, { landed, work }: Sides): Promise<boolean> {
  return (await parses(path, merged)) || !((await parses(path, landed)) && (await parses(path, work)));
}

/** These parsers of data also refuse a repeated key. */
async function parses(path: string, text: string): Promise<boolean> {
  if (/\.jsonc?$/.test(path)) return bestEffort(() => parseJsonc(text, path)) !== undefined;
  if (path.endsWith('.toml')) return bestEffort(() => parseToml(text)) !== undefined;
  if (/\.ya?ml$/.test(path)) return parseAllDocuments(text).every(({ errors }) => errors.length === 0);
  return !(await parseSource(path, text))?.hasErrors;
}
