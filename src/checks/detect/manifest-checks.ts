// The checks that the manifests suggest, each once.

import { posix } from 'node:path';
import type { DetectedCheck } from './folder.ts';
import { parseShell } from './shell.ts';
import type { Subproject } from './subprojects.ts';
import { expanderFor } from './toolchains/make.ts';

export interface ManifestCheck extends DetectedCheck {
  subproject: Subproject;
}

type Expanded = ManifestCheck & { text: string };

export function manifestChecks(subprojects: readonly Subproject[]): ManifestCheck[] {
  const kept: Expanded[] = [];
  for (const subproject of subprojects) {
    const expand = expanderFor(subproject.folder);
    const earlier = kept.filter((other) => other.subproject.path === '.' || other.subproject.path === subproject.path);
    for (const check of subproject.checks.map((one) => ({ ...one, subproject }))) {
      if (earlier.some((other) => isCoveredBy(check, other, subprojects))) continue;
      const { steps } = expand(check.run);
      kept.push({ ...check, text: steps.map(({ text }) => text).join('\n') });
    }
  }
  return kept;
}

/** Whether `other`, a make target or a script that is already a check, does the work of `check` too. */
function isCoveredBy(check: ManifestCheck, other: Expanded, subprojects: readonly Subproject[]): boolean {
  const { text } = other;
  const { subproject } = check;
  const sameKind = other.kind === check.kind;
  if (other.subproject.path !== subproject.path) {
    return text.split(/[\s=/'"]+/).includes(posix.basename(subproject.path)) && (sameKind || runsSame(text, check));
  }
  if (runsSame(text, check) || (sameKind && subproject.tools.test(text))) return true;
  // A recipe that names no known tool, such as one that calls a script, is assumed to run the folder's toolchain.
  const opaque = !subprojects.some(({ toolchain, tools }) => toolchain !== 'make' && tools.test(text));
  return sameKind && other.subproject.toolchain === 'make' && opaque;
}

function runsSame(text: string, check: DetectedCheck): boolean {
  const subcommand = (words: string[]) =>
    words.filter((word) => /^[a-z][\w:-]*$/.test(word) && word !== 'run').slice(0, 1);
  const own = parseShell(check.run).at(-1);
  const wanted = subcommand(own?.words.slice(1) ?? []);
  return parseShell(text).some(
    ({ program, words }) => program === own?.program && wanted.every((word) => words.includes(word)),
  );
}
