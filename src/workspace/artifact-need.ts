// Judges, with no engine call, whether a change needs the artifacts that lie among its files.
//
// That code mentions a file says little about a database, a log or a program, since code also names what it writes.
// So those are needed only as fixtures, while an image or a font is needed wherever the change reads it.

import { basename, dirname, extname, join } from 'node:path';
import { stemsIn } from '../formats/relevance.ts';
import type { ChangedFile } from '../kernel/check.ts';
import { readToSearch } from '../system/file-contents.ts';
import { namesInFolder } from '../system/files.ts';
import { type Artifact, findArtifacts, isCommitted, type NewFiles, stemOf } from './artifact-kinds.ts';

/** `doubtful`: the task may need it, and a reviewer should say. */
export type Need = 'needed' | 'doubtful' | 'leftover';

/** Even a file that is needed is doubtful above this size. */
const VERY_LARGE_BYTES = 5e6;

const FIXTURE =
  /(^|\/)_*(fixtures?|test[-_]?data|golden|samples?|(image_)?snapshots?)_*\/|-snapshots\/|(^|\/)(tests?|spec)\/(.*\/)?(data|resources|files)\/|(^|[/._-])(fixture|sample|seed)[^/]*$/i;
const TEST_FOLDER = /(^|\/)_*(tests?|spec)_*\//;
/** Frameworks load what is here by convention or by a computed name, so no code need mention it. */
const ASSET =
  /(^|\/)(assets?|public|static|icons?|images?|img|fonts?|res|resources|media|sounds?|audio|sprites|textures|locales?|docs?|vendor|wrapper|\.yarn\/releases|[^/]+\.xcassets)\/|(^|\/)(favicon|icon|apple-[\w-]*icon|opengraph-image)[^/]*$/i;
const WRITTEN_AT_RUN_TIME = /(^|\/)(uploads?|te?mp|cache|logs?|output)\//;
const SCREENSHOT = /^(screen[-_ ]?)?(shot|capture)|^(screen|debug|smoke|out|output|te?mp)([-_\d]|$)/i;
const WRITES =
  /\b(write\w*|save|savefig|imwrite|toFile|screenshot|createWriteStream)\([^)]*$|\s(>>?|-o|--out(put|file)?)[\s=]*["']?[\w./-]*$/i;
const NAMES_A_DESTINATION = /\b(in|to|into|by|from|ignore|delete|remove)\s+[`'"]?[\w./-]*$/i;
const ASKS_TO_COMMIT = /\b(commit|check in|ship|vendor)\b/i;

interface Work {
  top: string;
  /** The files that would be committed if there were no artifacts among them. */
  files: readonly ChangedFile[];
  status: NewFiles;
  /** What the agent was asked to do. It is called only if there are artifacts. */
  task: () => string;
}

export function judgeArtifacts({ top, files, status, task }: Work): (Artifact & { need: Need })[] {
  const added = files.filter((file) => file.status === 'added').map(({ path }) => path);
  const artifacts = findArtifacts(top, added, status);
  if (artifacts.length === 0) return [];

  const isArtifact = new Set(artifacts.map(({ path }) => path));
  const deleted = files.filter((file) => file.status === 'deleted').map(({ path }) => basename(path));
  const others = files.filter(({ path }) => !isArtifact.has(path) && !/(^|\/)\.\w*ignore$/.test(path));
  const code = others.map(({ path }) => readToSearch(join(top, path))?.toString() ?? '').join('\n');
  const asked = task();
  const words = new Set(stemsIn(asked));

  function needOf({ path, kind, folder }: Artifact): Need {
    const [name, type] = [basename(path), extname(path)];
    const isRead = () => textsBefore(name, code).some((before) => !WRITES.test(before));
    const namedBy = [name, ...(folder ? [`${basename(folder)}/`] : [])].flatMap((one) => textsBefore(one, asked));
    // A file that has moved would otherwise be deleted by the commit.
    if (deleted.some((gone) => gone === name || (type !== '' && extname(gone) === type))) return 'needed';

    const isAsset = kind === 'binary file' || kind === 'large file';
    const isFixture = FIXTURE.test(path) || (kind === 'log' && TEST_FOLDER.test(path) && isRead());
    if (!isAsset) {
      const isInert = kind === 'log' || kind === 'build output';
      if (isFixture && (isInert || namedBy.length > 0 || isRead())) return 'needed';
      const isAskedFor = (before: string) =>
        ASKS_TO_COMMIT.test(before) || (!isInert && !NAMES_A_DESTINATION.test(before));
      return namedBy.some(isAskedFor) ? 'doubtful' : 'leftover';
    }
    if (namedBy.length > 0 || isFixture || isRead()) return 'needed';
    if (WRITTEN_AT_RUN_TIME.test(path) || SCREENSHOT.test(stemOf(name))) return 'leftover';
    if (ASSET.test(path)) return 'needed';
    const isLikeItsNeighbours = () =>
      dirname(path) !== '.' &&
      namesInFolder(join(top, dirname(path))).some(
        (other) => extname(other) === type && isCommitted(`${dirname(path)}/${other}`, status),
      );
    const isDescribed = type !== '' && stemsIn(stemOf(name)).every((word) => words.has(word));
    const isInNamedFolder = () => dirname(path) !== '.' && code.includes(`${basename(dirname(path))}/`);
    return kind === 'binary file' && (isDescribed || isInNamedFolder() || isLikeItsNeighbours())
      ? 'needed'
      : 'leftover';
  }

  return artifacts.map((artifact) => {
    const need = needOf(artifact);
    return { ...artifact, need: need === 'needed' && artifact.bytes > VERY_LARGE_BYTES ? 'doubtful' : need };
  });
}

/** The paths of the leftovers among a worktree's changes, where no task is known. */
export function leftoversAmong(top: string, files: NewFiles['entries']): Set<string> {
  const artifacts = judgeArtifacts({ top, files, status: { entries: files, ignored: [] }, task: () => '' });
  return new Set(artifacts.flatMap(({ path, need }) => (need === 'leftover' ? path : [])));
}

/** For each place where a text has this file name, the part of the line before it. */
function textsBefore(name: string, text: string): string[] {
  const escaped = name.replace(/[^\w]/g, '\\$&');
  // A name such as `core` or `server` is a plain word too, so it counts only in a path or in quotes.
  const start = /[./]/.test(name) ? '(?<![\\w-])' : '(?<=[/`\'"])';
  const pattern = new RegExp(`${start}${escaped}${name.endsWith('/') ? '' : '(?![\\w-]|[./]\\w)'}`, 'g');
  return [...text.matchAll(pattern)].map(({ index }) =>
    text.slice(Math.max(0, index - 200), index).replace(/^.*\n/s, ''),
  );
}
