import { isSnapshot, isTestCode } from '../../checks/tamper/paths.ts';
import { parseRecord } from '../../formats/json.ts';
import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import { linesOnlyIn, plainText } from '../../formats/text.ts';
import { counted, gist, listed } from '../../formats/wording.ts';
import type { TouchedFile } from '../../git/task-commits.ts';
import { findingText } from '../../kernel/check.ts';
import type { Proof } from '../../plan/trailers.ts';
import type { LandedTask } from './model.ts';
import type { TaskHistory } from './task-history.ts';

const LARGE_DIFF_LINES = 400;
const MIGRATION = /(^|\/)(migrations?|migrate|alembic\/versions)\/|(^|\/)schema\.(sql|prisma|rb)$/i;
const ADMISSION =
  /\b(?:not (?:yet )?(?:done|implemented|finished|tested|checked|verified|met)|(?:could ?n[o'’]t|unable to) \w|unfinished|incomplete|untested|unverified|todo)/i;
const PIPELINE =
  /(^|\/)(\.github\/workflows\/|\.circleci\/|\.husky\/|\.gitlab-ci\.yml$|Jenkinsfile$|Dockerfile[^/]*$|[^/]+\.tf$)/;

/** The text of each blob, by its id. */
export type BlobTexts = ReadonlyMap<string, string>;

/** Why a task's commit deserves a close reading, most serious first. Its size and its attempts only break ties. */
export function risksOf(
  task: TaskHistory,
  proof: Proof,
  files: readonly TouchedFile[],
  texts: BlobTexts,
): Pick<LandedTask, 'risks' | 'risk'> {
  const { findings, checks, review, notes } = task.last;
  const admission = notes.find((note) => ADMISSION.test(note));
  const flagged = new Set(findings.map(({ path }) => path));
  const naming = (what: string, fits: (file: TouchedFile) => boolean) => {
    const paths = files.filter(fits).map(({ path }) => path);
    return paths.length > 0 && `${what}: ${listed(paths, 3)}`;
  };
  const found = findings.map(findingText);
  const flaky = checks.filter(({ status }) => status === 'flaky').map(({ name }) => name);
  const lines = files.reduce((sum, file) => sum + (isLockfile(file.path) ? 0 : file.added + file.removed), 0);
  const dependencies = files.flatMap((file) => dependenciesIn(file, texts));
  const weighed: [number, string | false][] = [
    [100, found.length > 0 && `flagged${review ? '' : ', and not reviewed'}: ${listed(found, 3)}`],
    [70, admission !== undefined && `its builder said: ${gist(admission, 200)}`],
    [60, proof === 'unchecked' && 'no check of any kind ran on it'],
    [50, naming('edits a spec', ({ path }) => isWithin(path, [LAYOUT.specs]))],
    [40, naming('rewrites existing tests', (file) => rewritesTests(file) && !flagged.has(file.path))],
    [35, naming('migration', ({ path }) => MIGRATION.test(path) && !isTestCode(path))],
    [30, dependencies.length > 0 && `new dependencies: ${listed(dependencies, 6)}`],
    [30, naming('changes CI or deployment', ({ path }) => PIPELINE.test(path))],
    [25, task.hadConflict && 'an agent resolved its conflicts with other tasks'],
    [20, flaky.length > 0 && `flaky: ${listed(flaky, 3)} failed, then passed on the same files`],
    [15, lines > LARGE_DIFF_LINES && `large: ${lines} lines in ${counted(files.length, 'file')}`],
    [10, proof === 'passed-before' && 'its own check passed before the work too, so it proves nothing'],
  ];
  const present = weighed.flatMap(([weight, text]) => (text ? [{ weight, text }] : []));
  const hasOwnEvidence = proof === 'challenged' || proof === 'own-check';
  const tieBreak = (hasOwnEvidence ? 0 : 3) + Math.min(task.attempts - 1, 2) + Math.min(lines / 100, 4);
  return {
    risks: present.map(({ text }) => text),
    risk: Number(present.reduce((sum, { weight }) => sum + weight, tieBreak).toFixed(2)),
  };
}

/** Adding to a test file is what a task should do; taking lines out of one is worth a look. */
function rewritesTests({ path, status, removed }: TouchedFile): boolean {
  return status !== 'added' && removed > 0 && (isTestCode(path) || isSnapshot(path));
}

function dependenciesIn({ path, before, after }: TouchedFile, texts: BlobTexts): string[] {
  if (!isManifest(path)) return [];
  if (path.endsWith('.json')) {
    const known = new Set(packagesIn(texts.get(before)));
    return packagesIn(texts.get(after)).filter((name) => !known.has(name));
  }
  const added = linesOnlyIn(texts.get(after), texts.get(before));
  return added.length > 0 ? [`see ${path} (${gist(added.join('; '), 100)})`] : [];
}

function packagesIn(manifest = '{}'): string[] {
  return Object.entries(parseRecord(plainText(manifest))).flatMap(([key, value]) =>
    /dependencies$|^require/i.test(key) ? Object.keys(Object(value)) : [],
  );
}
