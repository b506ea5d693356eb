// Invariant: a change lands only if every secret in its files is in the repository already, or the user has allowed it.
// Nothing in the change itself can turn the scan off, and no message holds a value.

import { createReadStream } from 'node:fs';
import { join, posix } from 'node:path';
import type { Setup } from '../config/setup.ts';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { listed, paragraphs } from '../formats/wording.ts';
import { committedAmong } from '../git/diffs.ts';
import type { Git } from '../git/git.ts';
import { isSecretFile } from '../git/secret-files.ts';
import type { ChangedFile } from '../kernel/check.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import { statOf } from '../system/file-contents.ts';
import { findKeys } from '../system/key-patterns.ts';
import type { Changes } from '../workspace/changes.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { fromProject } from '../workspace/paths.ts';

const CHUNK_BYTES = 1024 * 1024;
/** Longer than any key, so that one which two chunks share is whole in the second. */
const OVERLAP_CHARS = 16 * 1024;
const MOST_LISTED = 20;

interface Leak {
  path: string;
  line: number;
  value: string;
  /** What it is, in words. */
  what: string;
  /** The entry of `allowSecrets` that would let it through. */
  entry: string;
}

export async function leakedSecrets(git: Git, setup: Setup, files: readonly ChangedFile[]): Promise<Failure | null> {
  const { root, secrets, repository } = setup;
  // After `git rm --cached`, a deleted file is still on disk.
  const paths = files.flatMap(({ path, status }) =>
    status !== 'deleted' && statOf(join(root, path))?.isFile() ? path : [],
  );
  await secrets.reread(setup);
  // A secret file that git tracks says itself which of its values are secret.
  secrets.read(root, paths.filter(isSecretFile));
  const byFile: Leak[][] = [];
  for (const path of paths) byFile.push(await leaksIn(path, setup));
  const found = byFile.flat();

  const likelyIn = found.map(({ path }) => posix.join(repository?.prefix ?? '', path));
  const values = found.map(({ value }) => value);
  const committed = await committedAmong(git, values, likelyIn);
  const leaks = found.filter(({ value }) => !committed.has(value));
  return leaks[0] ? failureOf(leaks[0], leaks) : null;
}

/** A build commits the specs, the plan and `.vralphy/` as they are, and may go on to push them. */
export async function refuseSecretsInOwnFiles(
  { git, setup, paths }: Checkout,
  { status, own }: Changes,
): Promise<void> {
  const files = fromProject(
    paths.prefix,
    status.entries.filter(({ path }) => own.includes(path)),
  );
  const leak = files.length > 0 ? await leakedSecrets(git, setup, files) : null;
  if (!leak) return;
  throw new UserError(
    `A build would commit a secret: ${leak.summary}.`,
    'Otherwise take it out of that file, and name the variable that holds it instead.',
  );
}

/** The first place of each secret in a file of any size, text or binary. */
async function leaksIn(path: string, { root, secrets }: Setup): Promise<Leak[]> {
  const leaks = new Map<string, Leak>();
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let text = '';
  let firstLine = 1;
  const chunks: AsyncIterable<Buffer> = createReadStream(join(root, path), { highWaterMark: CHUNK_BYTES });
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(chunk[0] === 0xff && chunk[1] === 0xfe ? 'utf-16le' : 'utf-8');
    firstLine += lineBreaksIn(text.slice(0, -OVERLAP_CHARS));
    text = text.slice(-OVERLAP_CHARS) + decoder.decode(chunk, { stream: true });
    const known = secrets.foundIn(text);
    const keys = secrets.allows(path) ? [] : findKeys(text, path);
    for (const one of [
      // A file that may hold fake keys still may not hold a real one.
      ...known.map(({ value, name }) => ({ value, what: `the value of the secret ${name}`, entry: name })),
      ...keys.map(({ value, kind }) => ({ value, what: kind, entry: path })),
    ]) {
      const id = `${one.entry} ${one.value}`;
      if (!leaks.has(id))
        leaks.set(id, { ...one, path, line: firstLine + lineBreaksIn(text.slice(0, text.indexOf(one.value))) });
    }
  }
  return [...leaks.values()];
}

function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The summary becomes the reason of a parked task, so it is for the user. The detail is for the agent. */
function failureOf(first: Leak, leaks: readonly Leak[]): Failure {
  const place = ({ path, what, line }: Leak) => `${path} holds ${what} on line ${line}`;
  const entries = [...new Set(leaks.map(({ entry }) => JSON.stringify(entry)))];
  return failure(
    `${place(first)}; if it is no real secret, add ${listed(entries)} to "allowSecrets" in ${LAYOUT.config}`,
    paragraphs(
      [...new Set(leaks.map(place))].slice(0, MOST_LISTED).join('\n'),
      'Remove each, and read it from the environment. Do not split or encode it. In a sample or a test, use an obvious ' +
        'placeholder, such as a run of x. Only the user may change "allowSecrets": if the task needs this very text, ' +
        'write blocked: on it, with the entries to add.',
    ),
    'secret',
  );
}
