import { machine, release, type } from 'node:os';
import manifest from '../../../../package.json' with { type: 'json' };
import { fenced, gist, joined } from '../../../formats/wording.ts';
import { type Environment, homeOf } from '../../../system/command.ts';
import type { Diagnosis } from './finding.ts';

/** The others' details hold the user's name and address, or the project's commands, files and output. */
const DETAILED = ['engines', 'sandbox', 'live'];

/** Text to paste into a bug report. The details are already free of secrets. */
export function bugReportSummary(checks: readonly Diagnosis[], env: Environment): string {
  const user = process.getuid?.() === 0 ? 'root' : 'an ordinary user';
  const lines = checks.map(({ name, status, detail }) =>
    joined(': ', [
      `${name} ${status}`,
      DETAILED.includes(name) && gist(detail.replaceAll(`${homeOf(env)}/`, '~/'), 600),
    ]),
  );
  const system = `vralphy ${manifest.version}, Node ${process.versions.node}, ${type()} ${release()} ${machine()}, as ${user}`;
  return fenced([system, ...lines].join('\n'));
}
