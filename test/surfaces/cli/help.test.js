import { expect, test } from 'vitest';
import { createProgram } from '../../../src/surfaces/cli/program.ts';
import { commandLinesIn, parse, refusalsIn } from '../../support/command-lines.js';

const under = (parent) =>
  parent
    .createHelp()
    .visibleCommands(parent)
    .flatMap((one) => [one, ...under(one)]);
const COMMANDS = under(createProgram());
const wordsOf = (command) => command.path.replace('vralphy ', '');
const helpOf = async (words) => (await parse(`${words} --help`)).printed;
const tooWide = (help) => help.split('\n').filter((line) => line.length > 80);

test('the help fits a screen with the prompt under it, and names each command and global flag, in groups', async () => {
  const help = await helpOf('');
  expect(help.split('\n').length).toBeLessThanOrEqual(24);
  expect(tooWide(help)).toEqual([]);
  expect(help.match(/(?<=^ {2})\w+/gm)).toEqual(['init', 'spec', 'plan', 'build', 'fix', 'verify', 'run']);
  expect(help.replace(/\s+/g, ' ')).toContain(
    [
      'Follow: status logs report review web',
      'Steer: tasks steer pause resume stop loops',
      'Set up: doctor engines skills agents hats memory hooks scaffold tutorial completions cleanup',
      'Connect: events emit ask mcp bot serve browse',
      'Flags: --engine --planning-model --executor-model --reasoning-effort',
      '--skills --agents --plan --config --verbose --dry-run --version',
    ].join(' '),
  );
});

test.each(['--verbose', 'build', 'pause --verbose'])('%s --help explains the global flags', async (words) => {
  const help = await helpOf(words);
  expect(help).toMatch(/^Flags of every command:\n {2}--engine <name> +claude/m);
  expect(tooWide(help)).toEqual([]);
});

test('each help fits 80 columns, has at most 12 items to a list, and has an example of its own that parses', async () => {
  for (const words of COMMANDS.map(wordsOf)) {
    const help = await helpOf(words);
    expect(tooWide(help), words).toEqual([]);
    for (const list of help.split('\n\n')) expect(list.match(/^ {2}\S/gm)?.length ?? 0, words).toBeLessThanOrEqual(12);
    const [, example] = /^Example:\n {2}(.+)/m.exec(help);
    expect(commandLinesIn(example), words).toEqual([expect.stringMatching(`^${words}\\b`)]);
    expect(await refusalsIn(example)).toEqual([]);
  }
});

test('every command that lists or shows something takes --json', () => {
  const listings = COMMANDS.filter((command) => /^(list|show|find|read) /.test(command.description()));
  const without = listings.filter(({ options }) => !options.some(({ long }) => long === '--json'));
  expect(without.map(wordsOf)).toEqual([]);
});

test.each([
  ['bulid', 'vralphy has no command "bulid".', 'Did you mean build?'],
  ['clean', 'vralphy has no command "clean".', 'Did you mean cleanup?'],
  ['tools', 'vralphy has no command "tools".', 'vralphy --help lists them.'],
  ['tasks lst', 'vralphy tasks has no command "lst".', 'Did you mean list?'],
  ['review acept T1', 'vralphy review has no command "acept".', 'Did you mean accept?'],
  ['review acept', 'vralphy review has no command "acept".', 'Did you mean accept?'],
  ['tasks add x --json', 'vralphy tasks add has no flag --json.', 'vralphy tasks add --help lists them.'],
  ['loops --all discard 3fa', 'vralphy loops discard has no flag --all.', expect.stringContaining('--help')],
  ['bot frobnicate', 'vralphy bot has no command "frobnicate".', 'vralphy bot --help lists them.'],
  ['build --budgte=5', 'vralphy build has no flag --budgte.', 'Did you mean --budget?'],
  ['tasks show T1 --jsno', 'vralphy tasks show has no flag --jsno.', 'Did you mean --json?'],
  ['memory add "- a" --typ fix', 'vralphy memory add has no flag --typ.', 'Did you mean --type?'],
  ['status -x', 'vralphy status has no flag -x.', 'vralphy status --help lists them.'],
  ['build --budget', '--budget requires a value.', 'Write it as: --budget <dollars>'],
  ['tasks answer T1', 'vralphy tasks answer needs <text>.', 'For example: vralphy tasks answer T9 "Round half up"'],
  ['steer use tabs', '"tabs" is one argument too many.', expect.stringContaining('Put quotes around')],
  ['build -1', '<attempts> cannot be "-1".', 'It must be a whole number from 1 up.'],
  ['init --ci "it\'s. x"', '--ci cannot be "it\'s. x".', 'Use one of: github.'],
  ['run -sn', '--max-iterations requires a value.', 'Write it as: --max-iterations <count>'],
  ['run -c', '-c requires a value.', 'Write it as: -c <file>'],
  ['status --engine', '--engine requires a value.', 'Write it as: --engine <name>'],
  ['tasks answer', 'vralphy tasks answer needs <id>.', expect.stringContaining('For example')],
  ['logs -fx', 'vralphy logs has no flag -x.', 'vralphy logs --help lists them.'],
  ['memory list --last 0', '--last cannot be "0".', 'It must be a whole number from 1 up.'],
  ['completions csh', '<shell> cannot be "csh".', 'Use one of: bash, zsh, fish, powershell.'],
  ['report --json --pr', '--pr cannot go with --json.', 'Leave one out.'],
  ['report --pr --all', '--pr cannot go with --all.', 'Leave one out.'],
])('"%s" is refused with what to do', async (line, message, fix) => {
  await expect(parse(line)).rejects.toMatchObject({ message, fix, exitCode: 2 });
});
