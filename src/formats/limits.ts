import { UserError } from '../errors.ts';

/** The size limits of the inputs that are read into memory whole. docs/LIMITS.md has the same table. */
const LIMITS = {
  plan: { megabytes: 20, fix: 'Remove finished tasks and pasted output from it.' },
  backlog: { megabytes: 20, fix: 'Import it in parts.' },
  spec: { megabytes: 5, fix: 'Split it into one file for each topic, and keep data out of specs/.' },
  skill: { megabytes: 5, fix: 'Split it up.' },
  memories: { megabytes: 5, fix: 'Remove the lessons that no longer hold.' },
  prompt: { megabytes: 1, fix: 'Move the long part to a file of its own, and name that file for the agent to read.' },
  config: { megabytes: 1, fix: 'Check that it is the right file, and move long text to files of its own.' },
};

export type Input = keyof typeof LIMITS;

export function mostBytesOf(kind: Input): number {
  return LIMITS[kind].megabytes * 1e6;
}

export function isOversize(kind: Input, bytes: number): boolean {
  return bytes > mostBytesOf(kind);
}

/** `shown` is the input's name in messages. */
export function refuseOversize(kind: Input, shown: string, bytes: number): void {
  const { megabytes, fix } = LIMITS[kind];
  if (isOversize(kind, bytes)) throw new UserError(`${shown} is over the limit of ${megabytes} MB.`, fix);
}
