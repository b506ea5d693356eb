/** The exit code of a scenario that cannot be run on this machine. Its last line of output is the reason. */
export const CANNOT_RUN = 77;

/** Ends a scenario through no fault of the product's. The message is one line. */
export class CannotRun extends Error {}

/** The product exited, or never answered. */
export class ProductFailure extends Error {}
