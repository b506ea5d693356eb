// Tells from a new file's name, place and first bytes whether a program made it. Paths are from the top of the repository.

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../formats/layout.ts';
import { isLockfile, isManifest } from '../formats/manifests.ts';
import type { Status } from '../git/status.ts';
import { isReadable, statOf } from '../system/file-contents.ts';
import { namesInFolder, readStart } from '../system/files.ts';

export type ArtifactKind = 'database' | 'dump' | 'program' | 'log' | 'build output' | 'binary file' | 'large file';

/** A new file that nobody typed. */
export interface Artifact {
  path: string;
  kind: ArtifactKind;
  bytes: number;
  /** For build output, the folder that the build made. */
  folder?: string;
}

const LARGE_BYTES = 1e6;
/** git looks this far for a NUL to tell binary from text. */
const BYTES_SNIFFED = 8000;

const BY_NAME: [ArtifactKind, RegExp][] = [
  ['database', /\.(db|db3|sqlite3?|duckdb|mdb|rdb)(-wal|-shm|-journal|\.wal)?$/i],
  ['dump', /\.(dump|dmp|hprof|heapsnapshot|cpuprofile|stackdump)$|^(.*[-_.])?(dump|backup)([-_.]?\d[\d_-]*)?\.sql/i],
  ['log', /\.(log(\.\d+)?|pid)$|^nohup\.out$/],
  ['build output', /\.(o|pyc|class|tsbuildinfo)$|^(\.coverage|\.eslintcache|lcov\.info|junit\.xml)$/],
  ['build output', /^cover(age)?\.(out|xml)$/],
];
const SQL_DUMP = /^-- (MySQL dump|MariaDB dump|Dumping data|Data for Name:)|^PRAGMA foreign_keys=OFF;\r?\nBEGIN/m;
const CORE_DUMP = /^core(\.[\w.]+)?$|\.core$/;
/** The first bytes of ELF, Mach-O and Windows programs, in hex. */
const PROGRAM = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a)/;

const OUTPUT_FOLDER =
  /^(dist|coverage|htmlcov|te?mp|test-results|playwright-report|storybook-static|_site|\.(nyc_output|next|nuxt|output|svelte-kit|turbo|cache|parcel-cache))$/;
/** People use these names for source too, so what is in the folder has to show that a build made it. */
const DOUBTFUL_FOLDER = /^(build|out|target|obj)$/;
const MADE_BY_A_BUILD =
  /^(CACHEDIR\.TAG|CMakeCache\.txt|project\.assets\.json|index\.html|classes|debug|release|libs?|bdist\..*)$|\.(map|d\.ts|o|jar|class)$/;
const SOURCE = /(?<!\.d)\.(go|py|rs|rb|java|kt|cs|php|tsx?|sh)$|^Dockerfile/;

/** The artifacts among the new files of a status. */
export function findArtifacts(top: string, paths: readonly string[], status: NewFiles): Artifact[] {
  const verdicts = new Map<string, boolean>();
  const isOutput = (folder: string) => {
    if (!verdicts.has(folder)) verdicts.set(folder, isOutputFolder(top, folder, status));
    return verdicts.get(folder);
  };
  return paths.flatMap((path): Artifact | [] => {
    const stats = statOf(join(top, path));
    if (!stats?.isFile()) return [];
    const folder = foldersOf(path).find(isOutput);
    const kind = folder ? 'build output' : kindOf(top, path, stats.size);
    return kind ? { path, kind, bytes: stats.size, folder } : [];
  });
}

export type NewFiles = Pick<Status, 'entries' | 'ignored'>;

/** Whether the last commit has this file, which exists. */
export function isCommitted(path: string, { entries, ignored }: NewFiles): boolean {
  const isIgnored = ignored.some((one) => isWithin(path, [one.replace(/\/$/, '')]));
  return !isIgnored && !entries.some((entry) => entry.path === path && entry.status === 'added');
}

function kindOf(top: string, path: string, bytes: number): ArtifactKind | null {
  const [name, file] = [basename(path), join(top, path)];
  if (isLockfile(path) || !isReadable(file)) return null;
  const byName = BY_NAME.find(([, pattern]) => pattern.test(name));
  if (byName) return byName[0];
  const start = readStart(file, BYTES_SNIFFED);
  const text = start.toString('latin1');
  if (text.startsWith('SQLite format 3\0')) return 'database';
  if (name.endsWith('.sql') && SQL_DUMP.test(text)) return 'dump';
  if (!start.includes(0)) return bytes > LARGE_BYTES ? 'large file' : null;
  if (CORE_DUMP.test(name)) return 'dump';
  return PROGRAM.test(start.toString('hex', 0, 4)) ? 'program' : 'binary file';
}

/** Outermost first. */
function foldersOf(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [] : [...foldersOf(folder), folder];
}

/** A build writes beside its manifest. A project that already commits such a folder means to. */
function isOutputFolder(top: string, folder: string, status: NewFiles): boolean {
  const [name, parent] = [basename(folder), dirname(folder)];
  if (!OUTPUT_FOLDER.test(name) && !DOUBTFUL_FOLDER.test(name)) return false;
  if (parent !== '.' && !namesInFolder(join(top, parent)).some(isManifest)) return false;
  const names = namesInFolder(join(top, folder));
  if (!/^te?mp$/.test(name) && names.some((one) => SOURCE.test(one))) return false;
  const sources = new Set(namesInFolder(join(top, parent, 'src')).map(stemOf));
  const isBuilt = (one: string) => MADE_BY_A_BUILD.test(one) || sources.has(stemOf(one));
  return (OUTPUT_FOLDER.test(name) || names.some(isBuilt)) && !holdsCommittedFile(top, folder, status);
}

function holdsCommittedFile(top: string, folder: string, { entries, ignored }: NewFiles): boolean {
  const inside = entries.filter(({ path }) => isWithin(path, [folder]));
  if (inside.some(({ status }) => status !== 'added')) return true;
  const added = new Set(inside.map(({ path }) => path));
  return readdirSync(join(top, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(top.length + 1))
    .some((path) => !added.has(path) && isCommitted(path, { entries: [], ignored }));
}

export function stemOf(name: string): string {
  return name.replace(/(?<=.)\..*/, '');
}

/** `database, 12 kB` */
export function describeArtifact({ kind, bytes }: Pick<Artifact, 'kind' | 'bytes'>): string {
  const size =
    bytes < 1000 ? `${bytes} B` : bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${kind}, ${size}`;
}
