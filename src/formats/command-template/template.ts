import { quote, split } from 'shlex';
import { nearest } from '../nearest.ts';
import { needsShell, shellScript } from './shell-script.ts';

const NAMES = ['prompt', 'promptFile', 'model', 'executorModel', 'effort', 'cwd', 'role'] as const;

/** `null` for a model or effort that nobody chose. */
export type PlaceholderValues = Record<(typeof NAMES)[number], string | null>;

/** It does not match `${model}`, which is a shell variable. */
const PLACEHOLDER = new RegExp(String.raw`(?<!\$)\{(${NAMES.join('|')})\}`);
const EACH_PLACEHOLDER = new RegExp(PLACEHOLDER, 'g');
/** A placeholder that is a whole word or a flag's value. The match includes the flag, so that both can be left out. */
const WITH_ITS_FLAG = new RegExp(
  String.raw`\s+(?:--?\w[\w-]*(?:=|\s+))?(["']?)(?:[\w.-]+=)?${PLACEHOLDER.source}\1(?=$|[\s;|&)<>])`,
  'g',
);
const PROMPT_AS_CODE = /(?:\b(?:ba|da|k|z)?sh\s+-\w*c|\beval)\s+(?:'[^']*|"(?:\\.|[^"\\])*)?\{prompt\}/;
const FIRST_PROGRAM = /^\s*(?:\w+=[^\s'"$`]*\s+|exec\s+)*(?:([\w./-]+)|'([^']+)'|"([^"$`\\]+)")(?=\s|$)/;
const SHELL_BUILTIN =
  /^(?:cd|export|set|unset|source|\.|if|for|while|case|command|eval|trap|ulimit|umask|echo|printf|test|read|exit)$/;
const SHELL = '/bin/sh';

/** A command line with placeholders. */
export interface Template {
  /** What has to be installed, as far as the line shows. */
  program: string;
  uses(name: keyof PlaceholderValues): boolean;
  /** The program and its arguments. */
  fill(values: PlaceholderValues, extraArgs: readonly string[]): [string, ...string[]];
  takesExtraArgs: boolean;
}

/** Throws an error whose message says what is wrong with the line. */
export function parseTemplate(written: string, shell?: boolean): Template {
  const line = written.trim();
  refuseMistakes(line);
  const isCompound = needsShell(line, PLACEHOLDER);
  const inShell = shell ?? isCompound;
  const used = [...line.matchAll(EACH_PLACEHOLDER)].map(([, name]) => name);
  if (inShell) shellScript(line, PLACEHOLDER);
  const first = inShell ? FIRST_PROGRAM.exec(line)?.slice(1).find(Boolean) : split(line)[0];
  // More words at the end of a pipeline or a list would go to the wrong command.
  const takesExtraArgs = !inShell || !/[|;&\n#]/.test(line);
  return {
    program: first === undefined || (inShell && SHELL_BUILTIN.test(first)) ? SHELL : first,
    uses: (name) => used.includes(name),
    takesExtraArgs,
    fill(values, extraArgs) {
      const valueOf = (name: string) => values[name as keyof PlaceholderValues];
      const kept = line.replace(WITH_ITS_FLAG, (all, _quote, name: string) => (valueOf(name) === null ? '' : all));
      if (!inShell) {
        const [program = '', ...args] = split(kept).map((word) =>
          word.replace(EACH_PLACEHOLDER, (_all, name: string) => valueOf(name) ?? ''),
        );
        return [program, ...args, ...extraArgs];
      }
      const { script, names } = shellScript(kept, PLACEHOLDER);
      const extra = takesExtraArgs ? extraArgs : [];
      const references = extra.map((_arg, at) => ` "\${${names.length + at + 1}}"`).join('');
      return [SHELL, '-c', script + references, 'sh', ...names.map((name) => valueOf(name) ?? ''), ...extra];
    },
  };
}

/** The line with another path in place of its `program`. */
export function withProgram(line: string, program: string, path: string): string {
  const spellings = [`'${program}'`, `"${program}"`, program];
  return line.replace(FIRST_PROGRAM, (start) => {
    const written = spellings.find((each) => start.endsWith(each));
    return written ? start.slice(0, -written.length) + quote(path) : start;
  });
}

function refuseMistakes(line: string): void {
  if (line === '') throw new Error('it is empty');
  if (PROMPT_AS_CODE.test(line)) throw new Error('it hands {prompt} to another shell, which would run it as code');
  for (const [text, name = ''] of line.matchAll(/(?<![${])\{(\w+)\}/g)) {
    const meant = PLACEHOLDER.test(text) ? undefined : nearest(name, NAMES);
    if (meant) throw new Error(`${text} is not a placeholder, but {${meant}} is`);
  }
}
