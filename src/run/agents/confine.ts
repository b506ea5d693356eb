// Every agent goes without the user's credentials, apart from those that its engine needs in order to log in.

import { dirname } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import type { Call, Engine } from '../../engines/engine.ts';
import { loginOf } from '../../engines/login.ts';
import type { Command } from '../../system/command.ts';
import { hiddenPaths, withoutTokens } from '../../system/sandbox/credentials.ts';
import { realPath } from '../../system/sandbox/rules.ts';
import type { Sandbox } from '../../system/sandbox/sandbox.ts';
import { confinementOf } from '../../workspace/workspace.ts';

/** The call as the engine is to get it, and what puts the engine's command in the sandbox. */
export async function confine(
  engine: Engine,
  call: Call,
  place: { setup: Setup; confinement(): Promise<{ sandbox: Sandbox | null }> },
): Promise<{ call: Call; wrap: (command: Command) => Command }> {
  const { setup } = place;
  const { access } = call;
  if (setup.settings.sandbox === 'off') return { call, wrap: (command) => command };
  const top = realPath(setup.repository?.top ?? setup.root);
  const login = loginOf(engine, call);
  const writable = engine.stateFolders(call.env);

  if (access.kind === 'project') {
    const { sandbox } = await place.confinement();
    const limits = { writable, readOnly: access.readOnly, login };
    if (sandbox) return { call, wrap: (command) => sandbox.wrap(command, limits) };
  } else if (engine.ignoresAccess) {
    const sandbox = await sandboxForReading(setup, top);
    const folder = access.kind === 'one-file' ? [dirname(access.path)] : [];
    const limits = { writable: [...writable, ...folder], readOnly: [top], login };
    if (sandbox) return { call, wrap: (command) => sandbox.wrap(command, limits) };
  } else if (!engine.tryOwnSandbox) {
    const sandbox = (await place.confinement()).sandbox ?? (await sandboxForReading(setup, top));
    if (sandbox) return { call, wrap: (command) => sandbox.hideCredentials(command, login) };
  }

  // The engine's own rules bind its tools and not itself, so they can cover the files of its login too.
  const names = setup.settings.sandboxAllow;
  const hidden = hiddenPaths(call.env, top, [], { names }).flatMap(({ path, isNeeded }) => (isNeeded ? [] : path));
  const kept = { services: login.services, names };
  return { call: { ...call, hidden }, wrap: (command) => ({ ...command, env: withoutTokens(command, top, kept) }) };
}

async function sandboxForReading(setup: Setup, top: string): Promise<Sandbox | null> {
  // Naming git's whole folder as the hooks folder makes all of it read-only.
  const layout = { repository: top, gitDirs: [], hooksDir: setup.repository?.gitDir ?? top };
  return (await confinementOf(setup, layout)).sandbox;
}
