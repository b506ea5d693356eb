import { codeOf, EXIT, messageOf, type UserError } from '../../errors.ts';
import { sayError } from '../terminal/say.ts';

/** By name, since a command that is bundled by itself has its own copy of the class. */
function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}

/** Tells the user what went wrong, and returns the exit code. */
export function reportFailure(error: unknown): number {
  if (isUserError(error)) {
    sayError(error.message, error.fix);
    return error.exitCode;
  }
  if (error instanceof Error && 'syscall' in error) {
    const mend = codeOf(error) === 'ENOSPC' ? 'Free some disk space' : 'Mend that';
    sayError(error.message, `${mend}, then run the same command again.`);
  } else {
    const trace = process.argv.includes('--verbose') && error instanceof Error ? error.stack : undefined;
    sayError(
      trace ?? messageOf(error),
      'This is a fault in vralphy. Please report it, with the output of a run with --verbose.',
    );
  }
  return EXIT.failed;
}
