import { once } from 'node:events';
import { clip } from '../../formats/text.ts';
import { durationText } from '../../formats/wording.ts';
import type { Environment } from '../../system/command.ts';
import { supervise } from '../../system/supervise.ts';
import { type Address, poll, urlIfAnswering } from './address.ts';
import { ProductFailure } from './endings.ts';

const TAIL_LINES = 30;
const MAX_LINE_CHARS = 500;
/** The trap makes the shell wait for its program, which so gets its time to save its data and shut down. */
const WAIT_FOR_SHUTDOWN = "trap 'exit 143' TERM\n";

export interface Launch {
  /** Shell commands, which run side by side. */
  commands: readonly string[];
  /** A folder of static files, which is served at the last address. */
  folder: string | undefined;
  /** The product is ready when all of them answer. The last is its URL. */
  addresses: readonly Address[];
  cwd: string;
  env: Environment;
  timeoutMs: number;
  signal: AbortSignal;
}

/** The servers under test. They can be stopped and started again. */
export class Product {
  readonly #launch: Launch;
  readonly #output: string[] = [];
  #stopper = new AbortController();
  #running: Promise<unknown>[] = [];
  /** Says which command ended unasked, and how. */
  #exit: string | null = null;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  /** Gives the product's URL once it answers. Call `stop` afterwards, even if this fails. */
  async start(): Promise<string> {
    const { commands, folder, addresses, timeoutMs, signal } = this.#launch;
    const last = addresses.at(-1);
    this.#stopper = new AbortController();
    this.#exit = null;
    if (folder !== undefined && last) await this.#serveFolder(folder, last);
    this.#running.push(...commands.map((command) => this.#run(command)));
    let silent = last;
    const url = await poll(timeoutMs, signal, async () => {
      const urls = await Promise.all(addresses.map(urlIfAnswering));
      if (this.#exit) throw new ProductFailure(`The product did not start: ${this.#exit}.`);
      silent = addresses[urls.indexOf(null)];
      return silent ? null : urls.at(-1);
    });
    if (url) return url;
    const advice = silent?.url ? '' : ' If it does not read PORT, give its address with --url.';
    throw new ProductFailure(
      `The product did not answer on port ${silent?.port} within ${durationText(timeoutMs)}.${advice}`,
    );
  }

  /** When this returns, nothing that the product started is alive. */
  async stop(): Promise<void> {
    this.#stopper.abort();
    await Promise.all(this.#running.splice(0));
  }

  /** The end of what the product printed, under a heading. It is empty if there is nothing to tell. */
  outputTail(): string {
    return this.#output.length > 0 ? ["The product's last output:", ...this.#output].join('\n  ') : '';
  }

  async #run(command: string): Promise<void> {
    const { cwd, env } = this.#launch;
    const { signal } = this.#stopper;
    // What is printed during the shutdown, such as the shell's "Terminated", would look like the cause of a failure.
    const onLine = (line: string) => signal.aborted || this.#record(line);
    const { endedBy, exitCode } = await supervise(
      { file: '/bin/sh', args: ['-c', WAIT_FOR_SHUTDOWN + command], cwd, env },
      { signal, timeoutMs: 0, idleMs: 0, onLine },
    );
    if (endedBy === 'abort') return;
    this.#exit ??= `\`${command}\` ${exitCode === null ? 'was killed' : `exited with ${exitCode}`}`;
    this.#record(`(${this.#exit})`);
  }

  async #serveFolder(folder: string, address: Address): Promise<void> {
    const { serveFolder } = await import('./static-site.ts');
    const stopped = once(this.#stopper.signal, 'abort');
    const site = await serveFolder(folder, address);
    this.#running.push(stopped.then(() => site.close()));
  }

  #record(line: string): void {
    if (this.#output.push(clip(line, MAX_LINE_CHARS)) > TAIL_LINES) this.#output.shift();
  }
}
