// Whether an installed engine runs and is recent enough, and the command that fixes it if not.

import { EXIT, UserError } from '../errors.ts';
import { gist } from '../formats/wording.ts';
import { realPath } from '../system/sandbox/rules.ts';
import type { Engine, EngineContext, Releases } from './engine.ts';
import { locate, query } from './query.ts';

export interface Installation {
  /** `null` when the engine is not installed or does not state a version. */
  version: string | null;
  /** Why it cannot run at all. */
  broken: UserError | null;
  tooOld: UserError | null;
}

export async function inspectInstallation(engine: Engine, context: EngineContext): Promise<Installation> {
  const { name, program, releases, note } = engine;
  const answer = note || !releases ? null : await query(program, ['--version'], context);
  if (!answer || !releases) return { version: null, broken: null, tooOld: null };
  const path = locate(program, context) ?? program;
  const commands = managerCommands(engine, releases, realPath(path));
  if (answer.exitCode !== 0) {
    const said = gist(answer.stderr || answer.stdout, 200) || `exit code ${answer.exitCode}`;
    const fix = `Install it again with: ${commands?.reinstall ?? engine.install}`;
    const broken = new UserError(`${path} does not run. Asked for its version, it failed: ${said}`, fix, EXIT.failed);
    return { version: null, broken, tooOld: null };
  }
  const version = /\d+\.\d+[\w.+-]*/.exec(answer.stdout)?.[0] ?? null;
  if (!isOlder(version, releases.oldest)) return { version, broken: null, tooOld: null };
  const message = `${name} ${version} is too old: vralphy supports ${releases.oldest} and later.`;
  const fix = `Update it with: ${commands?.update ?? releases.selfUpdate}`;
  return { version, broken: null, tooOld: new UserError(message, fix, EXIT.failed) };
}

/** An unknown version counts as recent, and so does 0.0.0, which is what a build from source states. */
export function isOlder(version: string | null | undefined, than: string): boolean {
  const numbers = /^[\d.]+/.exec(version ?? '')?.[0];
  return numbers !== undefined && numbers !== '0.0.0' && numbers.localeCompare(than, 'en', { numeric: true }) < 0;
}

/** A second copy from another package manager might not come first on the PATH, so the owner of this one is used. */
function managerCommands({ install }: Engine, { npmPackage }: Releases, file: string) {
  const formula = /\/(?:Cellar|Caskroom)\/([\w@.-]+)\/(?!.*\/lib\/node_modules\/)/.exec(file)?.[1];
  if (formula) return { update: `brew upgrade ${formula}`, reinstall: `brew reinstall ${formula}` };
  const both = (command: string) => ({ update: command, reinstall: command });
  if (file.includes('/.bun/')) return both(`bun add -g --trust ${npmPackage}@latest`);
  if (file.includes('/pnpm/')) return both(`pnpm add -g --allow-build=${npmPackage} ${npmPackage}@latest`);
  return file.includes('/node_modules/') ? both(`${install}@latest`) : null;
}
