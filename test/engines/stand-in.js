import { join } from 'node:path';
import { engineNamed } from '../../src/engines/registry.ts';
import { runEngine } from '../../src/engines/runner.ts';
import { scratch } from '../support/scratch.js';

export const NO_MODELS = { planning: null, executor: null, effort: null, warnings: [] };

/** A folder in which a shell script stands in for an engine, and the environment that finds it. */
export function standIn(name, script, files = {}) {
  const cwd = scratch({ [`bin/${name}`]: `#!/bin/sh\n${script}\n`, ...files });
  return { cwd, env: { PATH: `${join(cwd, 'bin')}:/usr/bin:/bin`, HOME: cwd } };
}

/** Shell commands that print these events. */
export function emit(...events) {
  return `cat <<'END'\n${events.map((event) => JSON.stringify(event)).join('\n')}\nEND\n`;
}

export function callIn(place, overrides) {
  const remaining = { usd: null, tokens: null };
  const access = { kind: 'read' };
  return { ...place, models: NO_MODELS, access, confined: false, commandTimeoutMs: 120_000, remaining, ...overrides };
}

/** `engine` may be the name of one. */
export function run(engine, place, { call, ...options } = {}) {
  return runEngine(typeof engine === 'string' ? engineNamed(engine) : engine, callIn(place, call), {
    prompt: 'Do the task.',
    logFile: join(place.cwd, 'engine.log'),
    redact: (text) => text,
    timeoutMs: 0,
    idleMs: 0,
    signal: new AbortController().signal,
    wrap: async (command) => command,
    onActivity() {},
    onUsage() {},
    ...options,
  });
}
