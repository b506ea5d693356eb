export const HOOK_POINTS = [
  'beforeRun',
  'beforeTask',
  'beforeAttempt',
  'afterAttempt',
  'afterTask',
  'afterRun',
  'onPark',
  'onQuestion',
  'onLimit',
  'onError',
] as const;

export type HookPoint = (typeof HOOK_POINTS)[number];

/** A command of the user's, run at one point of a run. */
export interface Hook {
  point: HookPoint;
  name: string;
  /** A shell command, run in the project's folder. */
  run: string;
  /** `0` for none. */
  timeoutMs: number;
  onFailure: 'warn' | 'block' | 'suspend';
}
