const PROGRAMS = new Set(
  `npm npx pnpm yarn bun bunx deno node tsc tsx vitest jest mocha eslint biome playwright python python3 pytest uv uvx
  poetry tox ruff mypy go cargo make just task cmake ctest bazel mvn gradle java dotnet swift xcodebuild flutter dart
  ruby bundle rake rspec rails php composer phpunit mix zig sh bash zsh cd test grep rg diff cmp git curl docker
  terraform true false exit echo cat ls find env timeout sleep`.split(/\s+/),
);
const PROSE_WORD =
  /(?:^|\s)(?:the|that|an?|is|are|was|be|has|have|should|must|can|does|no|not|to|of|with|when|whether|sure|it|and|passes|succeeds|works|shows|returns|appears|manually|by)(?=\s|[.,]?$)/i;
const SHELL_SYNTAX = /\s--?[a-z-]|&&|\|\||\s[|<>]\s|\$[({A-Z]|^[A-Z_][A-Z\d_]*=\S*\s|^(?:\.{0,2}\/|[[!(]\s)/;
const CODE_SPAN = /^(`+)(?!`)(.*?[^`])\1(?!`)/s;

/**
 * The commands in a `check:`. There are none in a sentence, which is a note for the agent. The answer is `null` when
 * the text could be either, since both running a sentence and skipping a command would mislead.
 */
export function readCommands(value: string): string[] | null {
  const text = value.replace(/^run:?\s+(?=`)/i, '');
  return text.startsWith('`') ? readQuoted(text) : readBare(text);
}

function readQuoted(text: string): string[] | null {
  const commands: string[] = [];
  let rest = text;
  for (let span = CODE_SPAN.exec(rest); span; span = CODE_SPAN.exec(rest)) {
    commands.push((span[2] ?? '').trim());
    rest = rest.slice(span[0].length).replace(/^(?:[\s,;.+]|&&|and\b|then\b){0,20}/, '');
  }
  if (commands.length === 0 || commands.includes('')) return null;
  // A sentence may start with code too, as in "`config.json` has the key", so what follows the code decides.
  if (rest === '' || /^[-–—(#<]/.test(rest)) return commands;
  const later = [...rest.matchAll(/`([^`]+)`/g)].map((span) => span[1] ?? '');
  if (!commands.every(looksRunnable)) return [];
  return later.some(startsWithProgram) ? null : commands;
}

function readBare(text: string): string[] | null {
  const unquoted = text.replace(/"[^"]*"|'[^']*'/g, '""');
  const isSentence = PROSE_WORD.test(unquoted);
  if (!looksRunnable(unquoted)) {
    const mentionsCommand = [...text.matchAll(/`([^`]+)`/g)].some((span) => startsWithProgram(span[1] ?? ''));
    return isSentence || mentionsCommand || !/^[a-z]/.test(text) || /^manual\b/.test(text) ? [] : null;
  }
  if (!isSentence) return [text];
  if (/^(?:make|go|test|find|just|task) (?:sure|to|that|the|an?|it|is)\b/.test(text)) return [];
  return SHELL_SYNTAX.test(unquoted) && !/\s(?:passes|succeeds|should|must|is|shows|returns)\b/.test(unquoted)
    ? [text]
    : null;
}

function startsWithProgram(text: string): boolean {
  return PROGRAMS.has(text.split(/\s/, 1)[0] ?? '');
}

function looksRunnable(text: string): boolean {
  if (startsWithProgram(text) || /^(?:\.{1,2}\/|(?:bin|scripts|vendor\/bin)\/|\S+\.sh(?:\s|$))/.test(text)) return true;
  return !/^\p{Lu}\p{Ll}|^(?:the|that)\s/u.test(text) && SHELL_SYNTAX.test(text);
}
