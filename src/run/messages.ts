import type { TaskEdit } from '../features/tasks/changes.ts';

/** What another process can ask of a live run. */
export type Message =
  | { kind: 'pause' }
  | { kind: 'resume' }
  | { kind: 'stop'; now: boolean }
  | { kind: 'steer'; text: string; keep: boolean }
  | { kind: 'answer'; askId: string; text: string; by: string }
  | { kind: 'edit'; edit: TaskEdit };
