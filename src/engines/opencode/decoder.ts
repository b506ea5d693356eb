import { numberAt, parseJson, textAt, valueAt } from '../../formats/json.ts';
import type { EngineFailure, Usage } from '../../kernel/agent.ts';
import { describeRefused, describeTool, subjectOf } from '../activity.ts';
import { classify } from '../classify.ts';
import { Decoder, type LineMeaning } from '../decoder.ts';
import { sumKnown, totalUsage } from '../usage.ts';
import { logFields } from './log-line.ts';

const TOKEN_FIELDS = [['input'], ['output'], ['reasoning'], ['cache', 'read'], ['cache', 'write']];
const DENIAL = /^The user (?:rejected permission|has specified a rule)/;

/** OpenCode's own back-off is shorter than this. A longer pause is a Retry-After, which it would silently wait out. */
const LONGEST_BACK_OFF_MS = 60_000;

export class OpenCodeDecoder extends Decoder {
  #mainSession: string | undefined;
  /** The cause of an `UnknownError` is only in the log, which may be read before or after the event. */
  #loggedCause: EngineFailure | null = null;

  errorOutput(stderr: string): string {
    const lines = stderr.split('\n');
    return lines.filter((line) => !/\blevel=(?:INFO|WARN) /.test(line)).join('\n');
  }

  protected readEvent(event: unknown): LineMeaning | null {
    const part = valueAt(event, 'part');
    this.sessionId ??= textAt(event, 'sessionID');
    switch (textAt(event, 'type')) {
      // A request that is retried starts a step each time.
      case 'step_start':
        this.finished = false;
        return { quietMs: null };
      case 'reasoning':
        return this.working();
      case 'text':
        if (valueAt(part, 'synthetic') !== true) this.text = textAt(part, 'text') ?? this.text;
        return this.working();
      case 'tool_use':
        return this.#readTool(textAt(part, 'tool') ?? 'a tool', valueAt(part, 'state'));
      case 'step_finish':
        return this.#readStepEnd(part);
      case 'error': {
        const failure = failureOf(valueAt(event, 'error'));
        this.ignoresExitCode = true;
        this.finished = false;
        this.failure = failure.kind === 'crash' ? (this.#loggedCause ?? failure) : failure;
        return {};
      }
      default:
        return null;
    }
  }

  protected readLog(line: string): LineMeaning {
    const log = logFields(line);
    switch (log?.message) {
      case undefined:
        return {};
      case 'created':
        if (log.parentID?.startsWith('ses_') && log.id) this.subagents.add(log.id);
        else this.#mainSession ??= log.id;
        return {};
      case 'loop':
        // A resumed session has no `created` line.
        this.#mainSession ??= log['session.id'];
        return { progress: true };
      case 'stream':
        return { quietMs: null };
      case 'evaluated':
        return {
          progress: true,
          activity: describeTool(log.permission ?? 'a tool', log.pattern),
          startsCommand: log.permission === 'bash',
        };
      case 'stream error':
        return log['session.id'] === this.#mainSession ? this.#readRetry(log['error.error'] ?? '') : {};
      default:
        return this.#readCause(line);
    }
  }

  #readRetry(message: string): LineMeaning {
    if (this.finished) return {};
    const failure = classify({ message: message.replace(/^\w+Error: /, '') });
    // The log has no status or code, so it never replaces what an error event said.
    if (!this.ignoresExitCode) this.failure = failure.kind === 'crash' ? { ...failure, kind: 'overload' } : failure;
    return { activity: 'retrying a request', quietMs: LONGEST_BACK_OFF_MS };
  }

  #readCause(line: string): LineMeaning {
    const message = /level=ERROR .*?ModelNotFoundError: (Model not found: [^"\\]*)/.exec(line)?.[1];
    if (message === undefined) return {};
    this.#loggedCause = { kind: 'unknown-model', message: `${message} (Its provider may lack a login.)` };
    if (this.failure?.kind === 'crash') this.failure = this.#loggedCause;
    return {};
  }

  #readTool(tool: string, state: unknown): LineMeaning {
    const subject = subjectOf(valueAt(state, 'input'));
    if (DENIAL.test(textAt(state, 'error') ?? '')) this.deny(describeRefused(tool, valueAt(state, 'input')));
    const subagentEnded = tool === 'task' ? textAt(state, 'metadata', 'sessionId') : undefined;
    return { ...this.working(describeTool(tool, subject)), subagentEnded };
  }

  #readStepEnd(step: unknown): LineMeaning {
    this.usage = totalUsage([this.usage, usageIn(step)]);
    switch (textAt(step, 'reason')) {
      case 'stop':
        return this.finish(null);
      case 'content-filter':
        return this.finish({ kind: 'refusal', message: "The provider's content filter stopped the answer." });
      default:
        return { progress: true };
    }
  }
}

/** The usage of a step or a whole session. A cost of 0 is what OpenCode states for a model without a known price. */
export function usageIn(record: unknown): Usage {
  return {
    costUsd: numberAt(record, 'cost') || null,
    tokens: sumKnown(TOKEN_FIELDS.map((path) => numberAt(record, 'tokens', ...path))),
  };
}

function failureOf(error: unknown): EngineFailure {
  const name = textAt(error, 'name');
  const data = valueAt(error, 'data');
  const body = valueAt(parseJson(textAt(data, 'responseBody') ?? ''), 'error');
  const status = numberAt(data, 'statusCode');
  const neverAnswered = name === 'APIError' && status === undefined && valueAt(data, 'isRetryable') === true;
  const resetsAt = numberAt(body, 'resets_at');
  return classify({
    message: textAt(data, 'message') ?? name ?? 'OpenCode reported an error.',
    codes: [name, textAt(body, 'type'), textAt(body, 'code'), neverAnswered ? 'connection_failed' : undefined],
    status,
    retryAt: resetsAt ? resetsAt * 1000 : retryAfter(textAt(data, 'responseHeaders', 'retry-after') ?? ''),
  });
}

/** The header holds either seconds or a date. */
function retryAfter(header: string): number | undefined {
  return (Number(header) ? Date.now() + Number(header) * 1000 : Date.parse(header)) || undefined;
}
