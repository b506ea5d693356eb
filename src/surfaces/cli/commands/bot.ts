import type { Command } from 'commander';
import { type Define, JSON_FLAG, lazily } from '../define.ts';

const handlers = lazily(() => import('../bot.ts'));

export function defineBot(program: Command, define: Define): void {
  const bot = program.command('bot').description('follow and steer runs from Telegram').helpCommand(false);
  const command = (name: string, summary: string, handler: Parameters<typeof handlers>[0]) =>
    define(bot, name, summary, `vralphy bot ${name}`, handlers(handler));
  command('onboard', 'pair a bot with your chat, by a one-time code', 'onboardCommand').option(
    '--no-save-token',
    'leave the token in the environment only',
  );
  command('status', 'show the pairing, and whether Telegram answers', 'statusCommand').option(...JSON_FLAG);
  command('test', 'send a message to the paired chat', 'testCommand');
  const daemon = command('daemon', 'keep the bot listening between runs', 'daemonCommand');
  daemon.addOption(daemon.createOption('--for-run <id>', 'end with that run, which starts this itself').hideHelp());
}
