import type { Command } from 'commander';
import { type Define, lazily } from '../define.ts';

const handlers = lazily(() => import('../web.ts'));

export function defineWeb(program: Command, define: Define): void {
  define(program, 'web', 'watch and steer from a browser', 'vralphy web', handlers('webCommand')).option(
    '--port <number>',
    'listen on this port of 127.0.0.1 (default: any free one)',
  );
}
