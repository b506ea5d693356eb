import { Argument, Command } from 'commander';
import { type Define, lazily } from '../define.ts';

const completions = lazily(() => import('../completions.ts'));

export function defineCompletions(program: Command, define: Define): void {
  define(
    program,
    'completions',
    "print a shell's script for Tab completion",
    'eval "$(vralphy completions bash)"',
    completions('scriptCommand'),
  ).addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish', 'powershell']));
  const load = async () => (await completions('completing')())(program);
  const asked = define(
    new Command(),
    '__complete',
    'what the scripts ask at each Tab',
    'vralphy completions zsh',
    load,
  );
  program.addCommand(asked.copyInheritedSettings(program), { hidden: true });
}
