import { CommanderError } from 'commander';
import { codeOf, EXIT, messageOf, UserError } from './errors.ts';
import { createProgram } from './surfaces/cli/program.ts';

const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** One Ctrl+C can arrive twice: from the terminal, and passed on by npm or a shell. */
const SAME_INTERRUPT_MS = 1000;

let signalled: { exitCode: number; at: number } | undefined;

/** The first signal asks for an orderly stop. A later one ends the process, and the watchdog clears up. */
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

async function report(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  const { sayError } = await import('./surfaces/terminal/say.ts');
  if (error instanceof UserError) {
    sayError(error.message, error.fix);
    return error.exitCode;
  }
  if (error instanceof Error && 'syscall' in error) {
    const mend = codeOf(error) === 'ENOSPC' ? 'Free some disk space' : 'Mend that';
    sayError(error.message, `${mend}, then run the same command again.`);
  } else {
    const trace = process.argv.includes('--verbose') && error instanceof Error ? error.stack : undefined;
    sayError(
      trace ?? messageOf(error),
      'This is a fault in vralphy. Please report it, with the output of a run with --verbose.',
    );
  }
  return EXIT.failed;
}

// A closed pipe or terminal must not end a run that is halfway through a task.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

let exitCode: number = EXIT.ok;
const program = createProgram(async (handler, invoked) => {
  exitCode = await handler({ ...invoked, trapSignals });
});
try {
  await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, '--help']);
} catch (error) {
  exitCode = await report(error);
}
process.exitCode = signalled?.exitCode ?? exitCode;
