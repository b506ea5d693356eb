export const EXIT = { ok: 0, failed: 1, usage: 2, needsPerson: 3 } as const;

/** A failure that the user can act on. It is shown as its message and its fix, never with a stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';
  readonly fix: string;
  readonly exitCode: number;

  constructor(message: string, fix: string, exitCode: number = EXIT.usage) {
    super(message);
    this.fix = fix;
    this.exitCode = exitCode;
  }
}

/** What the commonest errors of the file system mean, with `%` for the path. */
const SYSTEM_ERRORS: Record<string, [problem: string, fix: string, exitCode?: number]> = {
  EACCES: ['You have no permission to use %.', 'Change its mode or its owner'],
  EISDIR: ['% is a folder, where a file is needed.', 'Name a file, or move the folder away'],
  ENOTDIR: ['The path % has a file where a folder is needed.', 'Fix the path, or move the file away'],
  EEXIST: ['% already exists.', 'Name another path, or move that away'],
  ENOENT: ['% does not exist.', 'Fix the path, or put it back'],
  ELOOP: ['The links in % go round in a circle.', 'Fix them'],
  EROFS: ['% cannot be written: its file system is read-only.', 'Work in a place that you can write to'],
  ENOSPC: ['The disk is full.', 'Free some space', EXIT.failed],
};

/** The error in words for a user, with a fix. `null` means a bug in vralphy. */
export function asUserError(error: unknown): UserError | null {
  if (error instanceof UserError) return error;
  if (!(error instanceof Error)) return null;
  const { syscall, code = '', path = 'a file', dest } = error as Error & Record<string, string | undefined>;
  if (syscall === undefined) return null;
  // With two paths, or a program and its working folder, Node does not say which one is at fault.
  const known = dest === undefined && !syscall.startsWith('spawn') ? SYSTEM_ERRORS[code] : undefined;
  const [problem, fix, exitCode] = known ?? ['', 'Fix that', EXIT.failed];
  const message = problem.replace('%', () => path) || error.message;
  return new UserError(message, `${fix}, then run the same command again.`, exitCode);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? (asUserError(error) ?? error).message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** Returns `undefined` when `work` throws. For work whose failure does not matter. */
export function bestEffort<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function throwIfAny(problem: UserError | null): void {
  if (problem) throw problem;
}
