import { stripVTControlCharacters } from 'node:util';
import type { Setup } from '../../config/setup.ts';
import { locate } from '../../engines/query.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import { warn } from '../../kernel/events.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import type { Command } from '../../system/command.ts';
import { type Exit, type Supervision, supervise } from '../../system/supervise.ts';
import type { RalphCommand } from './ralph/ralph.ts';

/** When an output is too long, the prompt gets this much from each end of it. */
const KEPT_CHARS = 50_000;

/** A RALPH.md's command, with its arguments filled in and the folder that it runs in. */
export interface BoundCommand extends RalphCommand {
  cwd: string;
}

export function missingProgram({ name, argv, cwd, place }: BoundCommand, { env }: Setup): UserError | null {
  const [program = ''] = argv;
  if (locate(program, { cwd, env }) !== null) return null;
  return new UserError(
    `${place}: the program "${program}" of the command "${name}" is not found.`,
    program.includes('/')
      ? `It is looked for from ${cwd}, and must be executable (chmod +x).`
      : "Install it, or fix the command. A shell's own commands, such as cd, need: sh -c '...'",
  );
}

/** Runs a command of the user's. It runs in the sandbox, since the agent can edit what it runs. */
export async function runConfined(
  workspace: FolderWorkspace,
  command: Command,
  supervision: Omit<Supervision, 'idleMs' | 'redact'>,
): Promise<Exit> {
  const confined = (await workspace.confiner())?.(command) ?? command;
  return supervise(confined, { ...supervision, idleMs: 0, redact: workspace.setup.redact });
}

/** Returns the command's stdout and stderr together, whatever its exit code. */
export async function runForOutput(
  command: BoundCommand,
  workspace: FolderWorkspace,
  signal: AbortSignal,
): Promise<string> {
  const { setup, run } = workspace;
  const { name, cwd, timeoutMs } = command;
  throwIfAny(missingProgram(command, setup));
  const [file = '', ...args] = command.argv;
  const output = new HeadAndTail();
  const logFile = workspace.logFile(`command-${name.slice(0, 60)}`);
  const supervision = { signal, timeoutMs, logFile, onLine: (line: string) => output.add(line) };
  run.record({ type: 'activity', text: `running the command ${name}` });
  const { endedBy } = await runConfined(
    workspace,
    { file, args, cwd, env: workspace.env(workspace.role) },
    supervision,
  );
  if (endedBy !== 'timeout') return output.text;
  const notice = `Command '${name}' timed out after ${timeoutMs / 1000}s — output may be incomplete`;
  warn(run, `${notice}. To allow it longer, set its "timeout".`);
  return `${output.text}\n[${notice}]`.trimStart();
}

/** Keeps the start and the end of an output. It cuts between lines, since half a secret would escape redaction. */
class HeadAndTail {
  readonly #head: string[] = [];
  readonly #tail: string[] = [];
  #headChars = 0;
  #tailChars = 0;
  #leftOut = 0;

  add(line: string): void {
    this.#headChars += line.length + 1;
    if (this.#headChars <= KEPT_CHARS) return void this.#head.push(line);
    this.#tail.push(line);
    this.#tailChars += line.length + 1;
    if (this.#tailChars > 2 * KEPT_CHARS) this.#trim();
  }

  get text(): string {
    this.#trim();
    const gap = this.#leftOut > 0 ? [`[${this.#leftOut} lines left out]`] : [];
    const lines = [...this.#head, ...gap, ...this.#tail];
    return stripVTControlCharacters(lines.join('\n')).replaceAll('\0', '').trimEnd();
  }

  #trim(): void {
    let dropped = 0;
    while (this.#tailChars > KEPT_CHARS && dropped < this.#tail.length - 1)
      this.#tailChars -= (this.#tail[dropped++]?.length ?? 0) + 1;
    this.#tail.splice(0, dropped);
    this.#leftOut += dropped;
  }
}
