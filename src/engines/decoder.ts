import { parseJson } from '../formats/json.ts';
import type { EngineFailure } from '../kernel/agent.ts';
import type { Exit } from '../system/supervise.ts';
import { UNKNOWN_USAGE } from './usage.ts';

/** What one line means for the supervision of the process. */
export interface Reading {
  /** The line shows that the work is moving. Retries and errors do not. */
  progress?: boolean;
  activity?: string;
  /** Silence is to be expected now, for as long as a shell command may run. */
  startsCommand?: boolean;
  /** End the process after this long without progress; `null` withdraws that. */
  quietMs?: number | null;
  /** The engine would go on retrying something that retries will not mend. */
  hopeless?: boolean;
  /** The id of a subagent whose usage can now be fetched. */
  subagentEnded?: string;
}

const AFTER_RESULT_MS = 10_000;
const MOST_DENIALS = 50;

/** Folds an engine's output, line by line, into what is known about the call. */
export abstract class Decoder {
  /** The latest error that the engine has not recovered from. */
  failure: EngineFailure | null = null;
  /** The main agent's last message. */
  text: string | null = null;
  usage = UNKNOWN_USAGE;
  /** `usage` ends up as that of the whole session, with its earlier calls. */
  usageIsCumulative = false;
  sessionId: string | undefined;
  readonly denied = new Set<string>();
  /** Subagents whose spending is missing from `usage`. */
  readonly subagents = new Set<string>();
  /** Some of the output was in this engine's form. */
  understood = false;
  /** The agent did or said something. */
  acted = false;
  /** The engine has given its final word on the turn. */
  finished = false;
  /** A failing exit status will only echo an error that the engine got past. */
  exitIsStale = false;

  read(line: string, stream: 'stdout' | 'stderr'): Reading {
    if (line.trim() === '') return {};
    if (stream === 'stderr') return this.readLog(line);
    // A failed parse is slow enough to hold up a flood of plain text.
    const event = line.trimStart().startsWith('{') ? parseJson(line) : undefined;
    const reading = this.readEvent(event);
    if (reading) this.understood = true;
    else if (event === undefined) this.acted = true;
    return reading ?? { progress: true };
  }

  /** The part of standard error that may explain a failure. */
  complaint(stderr: string): string {
    return stderr;
  }

  /** Whether a program that failed before the agent acted is taken never to have started. */
  failedToStart(_exit: Exit): boolean {
    return true;
  }

  /** `null` for an event of an unknown type. */
  protected abstract readEvent(event: unknown): Reading | null;

  protected readLog(_line: string): Reading {
    return {};
  }

  /** The agent is at work, so earlier errors and results are behind it. */
  protected working(activity?: string): Reading {
    this.acted = true;
    this.finished = false;
    this.failure = null;
    return { progress: true, quietMs: null, activity };
  }

  protected finish(failure: EngineFailure | null): Reading {
    this.finished = true;
    this.failure = failure;
    return { progress: true, quietMs: AFTER_RESULT_MS };
  }

  protected deny(what: string): void {
    if (this.denied.size < MOST_DENIALS) this.denied.add(what);
  }
}
