import { dirname, join } from 'node:path';
import { runCheck } from '../../../src/checks/run-check.ts';
import { scratch } from '../../support/scratch.js';

/** Runs a command as a check in a new project, whose `bin` folder comes first on the PATH. */
export function runIn(files, run, { check, ...options } = {}) {
  const cwd = scratch(files);
  const home = scratch();
  const PATH = [join(cwd, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  return runCheck(
    { name: 'test', run, timeoutMs: 0, retries: 0, paths: [], ...check },
    {
      cwd,
      env: { PATH, HOME: home, npm_config_update_notifier: 'false' },
      logFile: join(home, 'check.log'),
      redact: (text) => text,
      signal: new AbortController().signal,
      wrap: (command) => command,
      readTests: true,
      ...options,
    },
  );
}
