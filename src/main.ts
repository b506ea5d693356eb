import module from 'node:module';
import { CommanderError } from 'commander';
import { asUserError, EXIT, messageOf } from './errors.ts';
import { forPlan } from './formats/plan-flag.ts';
import { bundlePath } from './package-files.ts';
import { createProgram } from './surfaces/cli/program.ts';
import { sayError } from './surfaces/terminal/say.ts';

const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** One Ctrl+C can arrive twice: from the terminal, and passed on by npm or a shell. */
const SAME_INTERRUPT_MS = 1000;
const REPORT_A_BUG = 'This is a fault in vralphy. Please report it, with the output of a run with --verbose.';

let signalled: { exitCode: number; at: number } | undefined;

/** The first signal asks for an orderly stop. A later one ends the process, and the watchdog ends its children. */
function trapSignals(): AbortSignal {
  const controller = new AbortController();
  for (const [name, exitCode] of Object.entries(SIGNAL_EXITS)) {
    process.on(name, () => {
      if (signalled && Date.now() - signalled.at > SAME_INTERRUPT_MS) process.exit(signalled.exitCode);
      signalled ??= { exitCode, at: Date.now() };
      controller.abort();
    });
  }
  return controller.signal;
}

/** Tells the user what went wrong, and returns the exit code. */
function reportFailure(error: unknown): number {
  const known = asUserError(error);
  const trace = !known && process.argv.includes('--verbose') && error instanceof Error ? error.stack : undefined;
  sayError(trace ?? messageOf(error), known ? forPlan(known.fix, program.opts().plan) : REPORT_A_BUG);
  return known?.exitCode ?? EXIT.failed;
}

// A closed pipe or terminal must not end a run that is halfway through a task.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// The cache holds code that Node will run. Its default place is the temporary folder, where a sandboxed agent can
// write. Beside the bundle, only someone who could replace vralphy itself can change it. Node 20 has no such cache.
(module as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(bundlePath('compile-cache'));

let exitCode: number = EXIT.ok;
let mustExit = false;
const program = createProgram(async (load, context) => {
  const handler = await load();
  exitCode = (await handler({ ...context, trapSignals, exitWhenDone: () => (mustExit = true) })) ?? EXIT.ok;
});
try {
  await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, '--help']);
} catch (error) {
  if (error instanceof CommanderError) exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  else exitCode = reportFailure(error);
}
process.exitCode = signalled?.exitCode ?? exitCode;
if (mustExit) {
  // Writes to a pipe may still be on their way.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}
