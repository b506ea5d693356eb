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

/** What the system's commonest refusals mean, with `%` for the path. */
const REFUSALS: Record<string, [problem: string, fix: string, exitCode?: number]> = {
  EACCES: ['You have no permission to use %.', 'Change its mode or its owner'],
  EISDIR: ['% is a folder, where a file is needed.', 'Name a file, or move the folder away'],
  ENOTDIR: ['The path % has a file where a folder is needed.', 'Mend the path, or move the file away'],
  EEXIST: ['% already exists.', 'Name another path, or move that away'],
  ENOENT: ['% does not exist.', 'Mend the path, or put it back'],
  ELOOP: ['The links in % go round in a circle.', 'Mend them'],
  EROFS: ['% cannot be written: its file system is read-only.', 'Work in a place that you can write to'],
  ENOSPC: ['The disk is full.', 'Free some space', EXIT.failed],
};

/** The error as a user is to read it, or `null` for a fault in vralphy. */
export function explained(error: unknown): UserError | null {
  if (error instanceof UserError) return error;
  if (!(error instanceof Error)) return null;
  const { syscall, code = '', path = 'a file', dest } = error as Error & Record<string, string | undefined>;
  if (syscall === undefined) return null;
  // Of two paths, or of a program and its folder, the system does not say which is at fault.
  const known = dest === undefined && !syscall.startsWith('spawn') ? REFUSALS[code] : undefined;
  const [problem, fix, exitCode] = known ?? ['', 'Mend that', EXIT.failed];
  const message = problem.replace('%', () => path) || error.message;
  return new UserError(message, `${fix}, then run the same command again.`, exitCode);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? (explained(error) ?? error).message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** For work whose failure is no fault. It then gives `undefined`. */
export function bestEffort<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function throwIfAny(obstacle: UserError | null): void {
  if (obstacle) throw obstacle;
}
