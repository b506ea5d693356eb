import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { packagePath } from '../../../package-files.ts';
import { answerTo } from '../../completions/answer.ts';
import { type Handler, here } from '../context.ts';

export const scriptCommand: Handler = ({ args: [shell] }) => {
  const extension = shell === 'powershell' ? 'ps1' : shell;
  process.stdout.write(readFileSync(packagePath(`templates/completions/vralphy.${extension}`)));
};

/** The typed line comes in an environment variable, which every shell passes on unchanged. */
export function completing(program: Command): Handler {
  return () => {
    process.stdout.write(answerTo(process.env.VRALPHY_TYPED ?? '', program, here()));
  };
}
