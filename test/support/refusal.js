import { UserError } from '../../src/errors.ts';

/** The message and the fix of the `UserError` that an action throws. Any other outcome fails the test. */
export function refusalOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof UserError) return `${error.message} ${error.fix}`;
    throw error;
  }
  throw new Error('Nothing was refused.');
}
