// What `serve` and `browse` share: a port, folders, and a product that is running for just as long as it is needed.

import { randomUUID } from 'node:crypto';
import { mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { validated } from '../../config/overrides.ts';
import type { Session } from '../../config/session.ts';
import { durationSchema } from '../../config/values.ts';
import { EXIT, UserError } from '../../errors.ts';
import { joined } from '../../formats/wording.ts';
import type { Environment } from '../../system/command.ts';
import { withTempFolder } from '../../system/files.ts';
import { freePort, LOOPBACK } from '../../system/loopback.ts';
import { startWatchdog } from '../../system/watchdog.ts';
import { type Address, addressOfUrl, reservePort } from './address.ts';
import { CANNOT_RUN, CannotRun, ProductFailure } from './endings.ts';
import { Product } from './product.ts';

const HIGHEST_PORT = 65_535;

export type ScenarioSession = Pick<Session, 'cwd' | 'env' | 'signal' | 'view'>;

export interface ProductFlags {
  start?: string[];
  url?: string[];
  static?: string;
  timeout?: string;
}

export interface RunningProduct {
  product: Product;
  url: string;
  /** The session's environment, with `URL`, `PORT` and `VRALPHY_EXAM_DATA`. */
  env: Environment;
  /** A folder that is removed at the end. */
  scratch: string;
  timeoutMs: number;
}

/** Starts the product, calls `use`, and stops the product. Returns the exit code, and has explained any failure. */
export async function withProduct(
  session: ScenarioSession,
  flags: ProductFlags,
  use: (running: RunningProduct) => Promise<number>,
): Promise<number> {
  const { cwd, signal, view } = session;
  const commands = flags.start ?? [];
  const folder = staticFolder(cwd, flags);
  const timeoutMs = validated('--timeout', flags.timeout ?? '60s', durationSchema) || Number.POSITIVE_INFINITY;
  const { addresses, port } = await addressesFor(flags.url ?? [], session.env);

  return withTempFolder(async (scratch) => {
    const data = resolve(cwd, session.env.VRALPHY_EXAM_DATA || join(scratch, 'data'));
    mkdirSync(data, { recursive: true });
    const env = { ...session.env, PORT: port?.toString(), VRALPHY_EXAM_DATA: data };
    // Some development servers open the user's own browser, unless BROWSER tells them not to.
    const launch = { commands, folder, addresses, cwd, env: { ...env, BROWSER: 'none' }, timeoutMs, signal };
    const product = new Product(launch);
    const watchdog = startWatchdog({ runId: randomUUID(), pulseFile: join(scratch, 'pulse') });
    const releases: (() => void)[] = [];
    let exitCode: number = EXIT.failed;
    let problem = '';
    try {
      // Every scenario takes its ports in the same order, so that no two wait for each other.
      const distinct = [...new Map(addresses.map((each) => [each.port, each])).values()];
      for (const each of distinct.sort((a, b) => a.port - b.port))
        releases.push(await reservePort(each, timeoutMs, signal));
      const url = await product.start();
      const usersEnv = { ...env, URL: url, PORT: String(addresses.at(-1)?.port) };
      exitCode = await use({ product, url, env: usersEnv, scratch, timeoutMs });
    } catch (error) {
      if (!(error instanceof CannotRun || error instanceof ProductFailure)) throw error;
      if (error instanceof CannotRun) exitCode = CANNOT_RUN;
      problem = error.message;
    } finally {
      await product.stop();
      await watchdog.stop();
      for (const release of releases) release();
    }
    const explanation = joined('\n', [
      problem,
      exitCode !== EXIT.ok && exitCode !== CANNOT_RUN && product.outputTail(),
    ]);
    if (explanation && !signal.aborted) view.say('note', explanation);
    return exitCode;
  });
}

function staticFolder(cwd: string, flags: ProductFlags): string | undefined {
  if (flags.static === undefined) {
    if (flags.start?.length && flags.start.every((command) => command.trim())) return undefined;
    throw new UserError('There is nothing to start.', "Add --start 'npm start', or --static <folder> for plain files.");
  }
  const folder = resolve(cwd, flags.static);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new UserError(`${flags.static} is not a folder.`, 'Give --static the folder that holds index.html.');
}

/** Where the product will answer, and the `PORT` that it is given. */
async function addressesFor(urls: string[], env: Environment): Promise<{ addresses: Address[]; port?: number }> {
  const given = env.PORT ? Number(env.PORT) : undefined;
  if (urls.length > 0) {
    const addresses = urls.map(addressOfUrl);
    // With a fixed address, a stray PORT would move an API away from the port where its page looks for it.
    return { addresses, port: addresses.find(({ port }) => port === given)?.port };
  }
  if (given !== undefined && !(Number.isInteger(given) && given > 0 && given <= HIGHEST_PORT))
    throw new UserError(`PORT cannot be "${env.PORT}".`, `Set it to a number from 1 to ${HIGHEST_PORT}, or unset it.`);
  const port = given ?? (await freePort());
  return { addresses: [{ port, ips: LOOPBACK, url: null }], port };
}
