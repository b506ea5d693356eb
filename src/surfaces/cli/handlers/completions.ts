import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { packagePath } from '../../../package-files.ts';
import { answerTo } from '../../completions/answer.ts';
import { type Handler, here } from '../context.ts';

export const scriptCommand: Handler = ({ args: [shell] }) => {
  const extension = shell === 'powershell' ? 'ps1' : shell;
  process.stdout.write(readFileSync(packagePath(`templates/completions/vralphy.${extension}`)));
};

/** The line comes in a variable, which every shell passes on as it is. */
export function completing(program: Command): Handler {
  return async () => {
    process.stdout.write(await answerTo(process.env.VRALPHY_TYPED ?? '', program, here()));
  };
}
