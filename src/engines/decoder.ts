import { parseJson } from '../formats/json.ts';
import type { EngineFailure, UsageWindow } from '../kernel/agent.ts';
import type { Exit } from '../system/supervise.ts';
import { UNKNOWN_USAGE } from './usage.ts';

/** What one line means for the supervision of the process. */
export interface LineMeaning {
  /** The line shows that the work is moving. Retries and errors do not. */
  progress?: boolean;
  activity?: string;
  /** Silence is to be expected now, for as long as a shell command may run. */
  startsCommand?: boolean;
  /** End the process after this long without progress. `null` cancels such a limit. */
  quietMs?: number | null;
  /** The engine would go on retrying something that no retry can fix. */
  retryIsFutile?: boolean;
  /** The id of a subagent whose usage can now be fetched. */
  subagentEnded?: string;
}

const AFTER_RESULT_MS = 10_000;
const MAX_DENIALS = 50;

/** Folds an engine's output, line by line, into what is known about the call. */
export abstract class Decoder {
  /** The latest error that the engine has not recovered from. */
  failure: EngineFailure | null = null;
  /** The main agent's last message. */
  text: string | null = null;
  usage = UNKNOWN_USAGE;
  /** `usage` is the total of the whole session, including its earlier calls. */
  usageIsCumulative = false;
  sessionId: string | undefined;
  /** The latest report of each of the subscription's windows, by name. */
  readonly windows = new Map<string, UsageWindow>();
  readonly denied = new Set<string>();
  /** Subagents whose spending is missing from `usage`. */
  readonly subagents = new Set<string>();
  /** Some of the output was in this engine's event format. */
  understood = false;
  /** The agent did or said something. */
  acted = false;
  /** The engine has reported the end of the turn. */
  finished = false;
  /** The engine has reported an error, and will exit with a failing code even if it recovers from it. */
  ignoresExitCode = false;

  read(line: string, stream: 'stdout' | 'stderr'): LineMeaning {
    if (line.trim() === '') return {};
    if (stream === 'stderr') return this.readLog(line);
    // A failed parse is slow, so plain text is not given to the parser.
    const event = line.trimStart().startsWith('{') ? parseJson(line) : undefined;
    const meaning = this.readEvent(event);
    if (meaning) this.understood = true;
    else if (event === undefined) this.acted = true;
    return meaning ?? { progress: true };
  }

  /** The part of standard error that may explain a failure. */
  errorOutput(stderr: string): string {
    return stderr;
  }

  /** For a program that failed before the agent acted: whether to report that it could not start. */
  failedToStart(_exit: Exit): boolean {
    return true;
  }

  /** `null` for an event of an unknown type. */
  protected abstract readEvent(event: unknown): LineMeaning | null;

  protected readLog(_line: string): LineMeaning {
    return {};
  }

  /** Records that the agent is working, which makes any earlier error or result out of date. */
  protected working(activity?: string): LineMeaning {
    this.acted = true;
    this.finished = false;
    this.failure = null;
    return { progress: true, quietMs: null, activity };
  }

  protected finish(failure: EngineFailure | null): LineMeaning {
    this.finished = true;
    this.failure = failure;
    return { progress: true, quietMs: AFTER_RESULT_MS };
  }

  protected deny(what: string): void {
    if (this.denied.size < MAX_DENIALS) this.denied.add(what);
  }
}
