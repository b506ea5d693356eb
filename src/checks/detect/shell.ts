import { posix } from 'node:path';

/** One simple command of a shell text. */
export interface ShellStep {
  /** The command as written. */
  text: string;
  /** The program as written and its arguments, without any variables and launchers such as `npx` or `uv run`. */
  words: string[];
  /** The program's bare name. */
  program: string;
  /** The operator between it and the next step, such as `&&`; a line end counts as `;`. */
  operator: string;
}

// shlex reads words but not the operators between them, and throws on the open quotes that scripts do contain.
const PIECE = /(?<!\S)#.*|&&|\|\||[;|\n()]|&(?!>)|(?:\d?>&|&>|\$\([^()]*\)|"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&()])+/g;
const OPERATOR = /^(?:&&|\|\||[;|&\n])$/;
const LAUNCHER =
  /^(?:(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)|(?:bundle|composer) exec|(?:uv|poetry|pdm|pipenv|hatch|coverage) run|(?:python[\d.]*|py)(?= (?:-\S+ )*-m )|npx|pnpx|bunx|uvx|cross-env|env|exec|time|timeout \d\S*|c8|nyc|dotenv|xvfb-run)(?= )/;
const KNOWN_PROGRAM =
  /^(?:node|tsx|jest|vitest|mocha|ava|tap|tape|pytest|python[\d.]*|ruff|mypy|pyright|ty|black|flake8|tox|nox|pre-commit|coverage|make|npm|pnpm|yarn)$/;

export function parseShell(text: string): ShellStep[] {
  const steps: ShellStep[] = [];
  let pieces: string[] = [];
  for (const [piece] of `${text.replace(/\\\r?\n/g, ' ')}\n`.matchAll(PIECE)) {
    if (!OPERATOR.test(piece)) {
      if (!/^[#()]/.test(piece)) pieces.push(piece);
    } else if (pieces.length > 0) {
      const words = withoutLaunchers(pieces.map(unquote));
      steps.push({ text: pieces.join(' '), words, program: bareName(words[0]), operator: piece.replace('\n', ';') });
      pieces = [];
    }
  }
  return steps;
}

/** The step as one line that starts with the program's bare name, for patterns to match. */
export function lineOf({ program, words }: ShellStep): string {
  return [program, ...words.slice(1)].join(' ');
}

function unquote(word: string): string {
  return word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, '$1$2');
}

function bareName(word = ''): string {
  return word.includes('node_modules/') ? posix.parse(word).name : posix.basename(word);
}

function withoutLaunchers(words: string[]): string[] {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [first, ...rest] = start < 0 ? [] : words.slice(start);
  if (first === undefined) return [];
  if (first === 'node') {
    const entry = rest.findIndex((word) => !word.startsWith('-'));
    if (rest[entry]?.includes('node_modules/')) return rest.slice(entry);
  }
  const installed = /^php[\d.]*$/.test(first) ? rest.findIndex((word) => word.includes('vendor/bin/')) : -1;
  if (installed >= 0) return rest.slice(installed);
  const launcher = LAUNCHER.exec([bareName(first), ...rest.slice(0, 4)].join(' '));
  if (!launcher) return [first, ...rest];
  const inner = rest.slice(launcher[0].split(' ').length - 1);
  // A launcher's own options may take values, so a known program's name is a safer sign of where the command starts.
  const known = inner[0]?.startsWith('-') ? inner.findIndex((word) => KNOWN_PROGRAM.test(word)) : -1;
  const next = known >= 0 ? known : inner.findIndex((word) => !word.startsWith('-'));
  return next < 0 ? [first, ...rest] : withoutLaunchers(inner.slice(next));
}
