import { EXIT, explained, messageOf } from '../../errors.ts';
import { sayError } from '../terminal/say.ts';

const A_FAULT = 'This is a fault in vralphy. Please report it, with the output of a run with --verbose.';

/** Tells the user what went wrong, and returns the exit code. */
export function reportFailure(error: unknown): number {
  const known = explained(error);
  const trace = !known && process.argv.includes('--verbose') && error instanceof Error ? error.stack : undefined;
  sayError(trace ?? messageOf(error), known?.fix ?? A_FAULT);
  return known?.exitCode ?? EXIT.failed;
}
