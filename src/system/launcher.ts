// Forking Node for each git command costs more than the command: it blocks for some 2 ms, and then every page that
// Node writes to has to be copied. So short commands are handed to small shells, which are started once.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { type Captured, capture } from './capture.ts';
import { drain, exitOf, NOT_FOUND, ownSession } from './child.ts';
import type { Command } from './command.ts';
import { withStderrPipe } from './stderr-pipe.ts';

/** Ends a command's output on both streams. On stdout, three digits follow: the exit status, plus 100. */
const END = randomUUID();
const STATUS_DIGITS = 3;

const idle: ChildProcess[] = [];

/** As `capture`, for a trusted command that ends by itself. */
export async function launch(command: Command, input?: string): Promise<Captured> {
  if (process.platform === 'win32') return capture(command, { input });
  const shell = takeShell();
  const pipes = [shell.stdout, shell.stderr] as [Socket, Socket];
  for (const pipe of pipes) pipe.ref();
  shell.stdin?.write(`${scriptFor(command, input)}; printf '${END}%d' $(($? + 100)); printf ${END} >&2\n`);
  const [stdout, stderr] = await Promise.all([readToEnd(pipes[0], STATUS_DIGITS), readToEnd(pipes[1], 0)]);
  for (const pipe of pipes) pipe.unref();
  if (stdout.status === null) return { exitCode: NOT_FOUND, stdout: '', stderr: 'the shell that ran it was killed\n' };
  idle.push(shell);
  return { exitCode: Number(stdout.status) - 100, stdout: stdout.text, stderr: stderr.text };
}

/** Resolves once the shells that were waiting for a command are gone. */
export async function endIdleShells(): Promise<void> {
  const living = idle.splice(0).filter((shell) => shell.exitCode === null && shell.signalCode === null);
  const ends = living.map((shell) => {
    const pipes = [shell.stdout, shell.stderr] as Socket[];
    shell.ref();
    for (const pipe of pipes) pipe.ref().resume();
    shell.stdin?.end();
    // A daemon that git started may hold a pipe open.
    return exitOf(shell).then(() => drain(shell));
  });
  await Promise.all(ends);
}

/** A shell ends with its stdin, so with vralphy, and never keeps vralphy from exiting. */
function takeShell(): ChildProcess {
  const waiting = idle.pop();
  if (waiting) return waiting.exitCode === null && waiting.signalCode === null ? waiting : takeShell();
  const options = ownSession({ file: '', args: [], cwd: '/', env: {} });
  const shell = withStderrPipe((stderr) => spawn('/bin/sh', ['-s'], { ...options, stdio: ['pipe', 'pipe', stderr] }));
  shell.on('error', () => {}).unref();
  (shell.stdin as Socket).on('error', () => {}).unref();
  return shell;
}

function scriptFor({ file, args, cwd, env }: Command, input: string | undefined): string {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && /^[a-z_]\w*$/i.test(name) && !SHELLS_OWN.test(name) ? `${name}=${quoted(value)}` : [],
  );
  const run = `(cd -P ${quoted(cwd)} && export PWD ${variables.join(' ')} && exec ${[file, ...args].map(quoted).join(' ')})`;
  if (input === undefined) return `${run} </dev/null`;
  // A shell's words cannot hold NUL, but printf can write it.
  const [first = '', ...rest] = input.split('\0').map(quoted);
  return `{ printf %s ${first}; ${rest.length > 0 ? `printf '\\0%s' ${rest.join(' ')};` : ''} } | ${run}`;
}

/** Variables that a shell refuses to have set. */
const SHELLS_OWN = /^(PWD|OPTIND|PPID|E?UID|SHELLOPTS|BASH(OPTS|_VERSINFO))$/;

function quoted(word: string): string {
  return `'${word.replaceAll('\0', '').replaceAll("'", "'\\''")}'`;
}

/** `status` is `null` if the pipe closed first. */
function readToEnd(pipe: Socket, digits: number): Promise<{ text: string; status: string | null }> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let tail = '';
    const finish = (result: { text: string; status: string | null }) => {
      pipe.off('data', onData).off('close', onClose);
      resolve(result);
    };
    const onClose = () => finish({ text: '', status: null });
    const onData = (chunk: Buffer) => {
      chunks.push(chunk);
      tail = tail.slice(-END.length - digits) + chunk.toString('latin1');
      const at = tail.indexOf(END);
      if (at === -1 || tail.length < at + END.length + digits) return;
      const [text = '', rest = ''] = Buffer.concat(chunks).toString().split(END);
      finish({ text, status: rest.slice(0, digits) });
    };
    if (pipe.closed) onClose();
    else pipe.on('data', onData).on('close', onClose);
  });
}
