import { listAt, numberAt, recordAt, textAt, valueAt } from '../../formats/json.ts';
import type { EngineFailure } from '../../kernel/agent.ts';
import { describeRefused, describeTool, subjectOf } from '../activity.ts';
import { classify, isFutile, LONG_WAIT_MS } from '../classify.ts';
import { Decoder, type LineMeaning } from '../decoder.ts';
import { sumKnown } from '../usage.ts';
import { windowsIn } from './usage-windows.ts';

const MESSAGE_TOKENS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];
const MODEL_TOKENS = ['inputTokens', 'cacheCreationInputTokens', 'cacheReadInputTokens', 'outputTokens'];

const MAX_COUNTED_MESSAGES = 500;

export class ClaudeDecoder extends Decoder {
  /** Each block of a message is an event of its own that repeats the message's usage. */
  readonly #countedMessages = new Set<unknown>();
  /** The event with the error that ended the turn. Only it has the error's name; the result does not. */
  #apiError: unknown;
  #limit: EngineFailure | null = null;

  protected readEvent(event: unknown): LineMeaning | null {
    this.sessionId = textAt(event, 'session_id') ?? this.sessionId;
    switch (textAt(event, 'type')) {
      case 'assistant':
        return valueAt(event, 'error') || valueAt(event, 'is_api_error_message')
          ? this.#readApiError(event)
          : this.#readMessage(event);
      case 'system':
        return textAt(event, 'subtype') === 'api_retry' ? this.#readRetry(event) : { progress: true };
      case 'rate_limit_event':
        return this.#readLimit(valueAt(event, 'rate_limit_info'));
      case 'result':
        return this.#readResult(event);
      case 'error':
        this.failure = classify({
          message: textAt(event, 'error', 'message') ?? textAt(event, 'message') ?? 'Claude Code reported an error.',
          codes: [textAt(event, 'error', 'type')],
        });
        return {};
      default:
        return null;
    }
  }

  #readMessage(event: unknown): LineMeaning {
    const id = valueAt(event, 'message', 'id');
    if (id === undefined || !this.#countedMessages.has(id)) {
      if (this.#countedMessages.size === MAX_COUNTED_MESSAGES) this.#countedMessages.clear();
      this.#countedMessages.add(id);
      const tokens = tokensIn(valueAt(event, 'message', 'usage'), MESSAGE_TOKENS);
      this.usage = { ...this.usage, tokens: sumKnown([this.usage.tokens, tokens]) };
    }
    this.#apiError = undefined;
    this.#limit = null;
    if (!valueAt(event, 'parent_tool_use_id')) this.text = messageText(event) ?? this.text;
    const tool = listAt(event, 'message', 'content').findLast((block) => textAt(block, 'type') === 'tool_use');
    const name = textAt(tool, 'name');
    return this.working(name && describeTool(name, subjectOf(valueAt(tool, 'input'))));
  }

  #readApiError(event: unknown): LineMeaning {
    if (valueAt(event, 'parent_tool_use_id')) return {};
    this.#apiError = event;
    this.failure = this.#failureOf(event);
    return {};
  }

  #readRetry(event: unknown): LineMeaning {
    const status = numberAt(event, 'error_status');
    const delay = numberAt(event, 'retry_delay_ms') ?? 0;
    const failure = classify({
      message: status ? `The service answered with status ${status}.` : 'The connection failed.',
      codes: [textAt(event, 'error')],
      retryAt: delay > LONG_WAIT_MS ? Date.now() + delay : undefined,
    });
    this.failure = failure;
    return { activity: 'retrying a request', retryIsFutile: isFutile(failure, numberAt(event, 'attempt') ?? 0) };
  }

  #readLimit(info: unknown): LineMeaning {
    for (const window of windowsIn(info)) this.windows.set(window.name, window);
    if (textAt(info, 'status') !== 'rejected' || valueAt(info, 'isUsingOverage') === true) return {};
    this.#limit = { kind: 'usage-limit', message: 'The usage limit is reached.', retryAt: resetOf(info) };
    if (this.finished) return {};
    this.failure = this.#limit;
    // The limit may be on a subagent's model alone, in which case the main agent soon goes on.
    return { quietMs: LONG_WAIT_MS };
  }

  #readResult(event: unknown): LineMeaning {
    const perModel = Object.values(recordAt(event, 'modelUsage')).map((usage) => tokensIn(usage, MODEL_TOKENS));
    // A result's own `usage` leaves out subagents and earlier turns, so it never lowers the count.
    const counts = [tokensIn(valueAt(event, 'usage'), MESSAGE_TOKENS), this.usage.tokens].filter((n) => n !== null);
    this.usage = {
      costUsd: numberAt(event, 'total_cost_usd') ?? this.usage.costUsd,
      tokens: sumKnown(perModel) ?? (counts.length > 0 ? Math.max(...counts) : null),
    };
    this.usageIsCumulative = true;
    for (const denial of listAt(event, 'permission_denials')) {
      this.deny(describeRefused(textAt(denial, 'tool_name') ?? 'a tool', valueAt(denial, 'tool_input')));
    }
    if (textAt(event, 'terminal_reason')?.startsWith('aborted')) {
      return this.finish(this.failure ?? { kind: 'crash', message: 'Claude Code was interrupted.' });
    }
    const failed = valueAt(event, 'is_error') === true || textAt(event, 'subtype')?.startsWith('error');
    if (failed || this.#apiError) return this.finish(this.#failureOf(event));
    this.text = textAt(event, 'result') || this.text;
    this.acted = true;
    return this.finish(null);
  }

  #failureOf(event: unknown): EngineFailure {
    const events = [event, this.#apiError];
    const errors = listAt(event, 'errors').filter((error) => typeof error === 'string');
    const stated = errors.join('\n') || (messageText(this.#apiError) ?? textAt(event, 'result'));
    const names = ['error', 'api_error', 'subtype', 'terminal_reason', 'stop_reason', 'startup_failure_reason'];
    const failure = classify({
      message: stated || 'Claude Code reported an error.',
      codes: events.flatMap((source) => names.map((name) => textAt(source, name))),
      status: events.map((source) => numberAt(source, 'api_error_status')).find(Boolean),
      retryAt: resetOf(valueAt(this.#apiError, 'api_error_params', 'rate_limit_info')) ?? this.#limit?.retryAt,
    });
    const isVague = failure.kind === 'overload' || failure.kind === 'crash';
    return this.#limit && isVague ? { ...this.#limit, message: failure.message } : failure;
  }
}

function messageText(event: unknown): string | undefined {
  const texts = listAt(event, 'message', 'content').flatMap((block) => textAt(block, 'text') ?? []);
  return texts.length > 0 ? texts.join('\n') : undefined;
}

function tokensIn(usage: unknown, fields: readonly string[]): number | null {
  return sumKnown(fields.map((field) => numberAt(usage, field)));
}

function resetOf(limit: unknown): number | undefined {
  const seconds = numberAt(limit, 'resetsAt');
  return seconds === undefined ? undefined : seconds * 1000;
}
