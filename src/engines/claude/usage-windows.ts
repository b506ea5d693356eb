// Claude Code reports how much of a subscription is used in its `rate_limit_event`, and only for a subscription's login.

import { numberAt, parseJson, recordAt, textAt } from '../../formats/json.ts';
import type { UsageWindow } from '../../kernel/agent.ts';
import type { EngineContext } from '../engine.ts';
import { query } from '../query.ts';

export const OVERRIDING_KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];

/** The windows in a `rate_limit_info`. Older versions give only the nearest one, and only once it is nearly full. */
export function windowsIn(info: unknown): UsageWindow[] {
  const byType = { [textAt(info, 'rateLimitType') ?? 'usage']: info, ...recordAt(info, 'unifiedWindows') };
  return Object.entries(byType).flatMap(([type, window]) => {
    const [used, resetsAt] = [numberAt(window, 'utilization'), numberAt(window, 'resetsAt')];
    const name = type.replace('seven_day', 'weekly').replace('five_hour', 'five-hour').replaceAll('_', ' ');
    return used === undefined || resetsAt === undefined ? [] : { name, used, resetsAt: resetsAt * 1000 };
  });
}

export async function whyNoUsageWindows(context: EngineContext): Promise<string | null> {
  const key = OVERRIDING_KEYS.find((name) => context.env[name]);
  if (key) return `bills ${key} and not a subscription`;
  const status = parseJson((await query('claude', ['auth', 'status'], context))?.stdout ?? '');
  const provider = textAt(status, 'apiProvider') ?? 'firstParty';
  if (provider !== 'firstParty') return `uses ${provider} and not a subscription`;
  return textAt(status, 'authMethod')?.startsWith('api_key')
    ? 'is logged in with an API key and not a subscription'
    : null;
}
