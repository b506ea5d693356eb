import type { AgentRequest } from '../../../kernel/agent.ts';
import type { CommitRef, Journal } from '../../../kernel/events.ts';
import type { Clock, Failure, Workflow } from '../../../kernel/ports.ts';
import type { Stop } from '../../../kernel/stop.ts';
import type { Collection } from '../collection/model.ts';
import type { WorkItem } from '../collection/work-items.ts';
import type { Board, Turn } from './event-queue.ts';

export interface HatsPorts {
  collection: Collection;
  board: Board;
  journal: Journal;
  clock: Clock;
  /** `0` for no limit. */
  maxTurns: number;
  /** The turn's request, and how to read the lines that its agent has emitted. */
  open(turn: Turn): { request: AgentRequest; emitted: () => string };
  /** `null` when the checks pass, or there are none. */
  check: (signal: AbortSignal) => Promise<Failure | null>;
  /** The owner's answer, or `null` if none comes in time. */
  ask: (question: string, signal: AbortSignal) => Promise<string | null>;
  workItems: () => WorkItem[];
  /** Those made since the last call. */
  newCommits(): Promise<CommitRef[]>;
  /** Runs a kernel for each workflow, side by side, on the run's meter and pool. */
  runTogether(workers: Workflow[]): Promise<Stop>;
  save(): void;
  /** Takes the payload of the event that completed the run. */
  deliver(result: string): void;
}
