import { listAt, numberAt, textAt, valueAt } from '../../formats/json.ts';
import { describeTool } from '../activity.ts';
import { classify, isFutile } from '../classify.ts';
import { Decoder, type LineMeaning } from '../decoder.ts';
import { sumKnown } from '../usage.ts';

const RETRY = /^Reconnecting\.\.\. (?:(\d+)\/\d+|[^(]*) \((.*)\)$/s;
const SHELL_WRAPPER = /^\S*sh -l?c (['"]?)(.*)\1$/s;
const REFUSAL_LOG = /ERROR codex_core::tools::router: (?:error=)?(.*(?:rejected|blocked).*)/;
/** As Linux and macOS word it. */
const BLOCKED_WRITE = /Read-only file system|Operation not permitted/i;

/** Codex silently waits out a Retry-After of any length. The limit is generous, since a slow answer is silent too. */
const THROTTLED_SILENCE_MS = 300_000;

/** The command as the agent wrote it. */
export function commandOf(item: unknown): string {
  return (textAt(item, 'command') ?? '').replace(SHELL_WRAPPER, '$2');
}

export function describeChange(item: unknown): string {
  const paths = listAt(item, 'changes').flatMap((change) => textAt(change, 'path') ?? []);
  return describeTool('edit', paths.join(', '));
}

export class CodexDecoder extends Decoder {
  protected readEvent(event: unknown): LineMeaning | null {
    const type = textAt(event, 'type');
    switch (type) {
      case 'thread.started':
        this.sessionId = textAt(event, 'thread_id');
        return { progress: true };
      case 'turn.started':
        return { progress: true };
      case 'item.started':
      case 'item.updated':
      case 'item.completed':
        return this.#readItem(valueAt(event, 'item'), type !== 'item.completed');
      case 'error':
        return this.#readError(textAt(event, 'message') ?? 'Codex reported an error.');
      case 'turn.failed':
        return this.finish(classify({ message: textAt(event, 'error', 'message') ?? 'The turn failed.' }));
      case 'turn.completed': {
        // These two counts already include cached input and reasoning.
        const counts = ['input_tokens', 'output_tokens'].map((field) => numberAt(event, 'usage', field));
        this.usage = { costUsd: null, tokens: sumKnown(counts) };
        this.usageIsCumulative = true;
        return this.finish(null);
      }
      default:
        return null;
    }
  }

  protected readLog(line: string): LineMeaning {
    const refusal = REFUSAL_LOG.exec(line)?.[1];
    if (refusal) this.deny(refusal);
    return {};
  }

  #readItem(item: unknown, isRunning: boolean): LineMeaning {
    switch (textAt(item, 'type')) {
      // An item of type `error` is only a warning, unlike an event of that type.
      case 'error':
        return {};
      case 'agent_message':
        this.text = textAt(item, 'text') ?? this.text;
        return this.working();
      case 'command_execution':
        return this.#readCommand(item, isRunning);
      case 'file_change':
        return this.working(describeChange(item));
      case 'collab_tool_call':
        return { ...this.working('waiting for subagents'), startsCommand: isRunning };
      default:
        return this.working();
    }
  }

  #readCommand(item: unknown, isRunning: boolean): LineMeaning {
    const command = commandOf(item);
    if (isRunning) return { ...this.working(describeTool('bash', command)), startsCommand: true };
    const status = textAt(item, 'status');
    const neverRan = status === 'declined' || (status === 'failed' && valueAt(item, 'exit_code') === null);
    if (neverRan || (status === 'failed' && BLOCKED_WRITE.test(textAt(item, 'aggregated_output') ?? '')))
      this.deny(command);
    return this.working();
  }

  #readError(message: string): LineMeaning {
    const [isRetry, attempt, cause = message] = RETRY.exec(message) ?? [];
    const failure = classify({ message: cause });
    this.failure = failure;
    if (!isRetry) return {};
    return {
      activity: 'retrying a request',
      retryIsFutile: isFutile(failure, Number(attempt)),
      quietMs: /\b429\b/.test(cause) ? THROTTLED_SILENCE_MS : null,
    };
  }
}
