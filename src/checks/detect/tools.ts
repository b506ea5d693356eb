// The programs that are known to test, lint, type-check or build, and to leave the sources as they are.

import type { CheckKind, Toolchain } from './folder.ts';
import { lineOf, type ShellStep } from './shell.ts';

export interface Tool {
  /** The program, with its subcommand if it has them. */
  name: string;
  /** `null` for a tool that any project may use. */
  toolchain: Toolchain | null;
  kind: CheckKind;
  /** The package that provides it, or `null` if it comes with the language or the machine. */
  needs: string | null;
  /** The arguments that limit it to a part of the project. */
  limits: string[];
}

/** A formatter is a check only with one of these. */
const CHECKING = '(?=.* (?:--check\\S*|--diff|--dry-run|--list-different|--verify-no-changes|--test|-[cl])(?: |$))';

/** Each pattern matches the start of a step, and what it matches names the tool. */
const TOOLS: Record<Exclude<Toolchain, 'make'> | 'any', Partial<Record<CheckKind, string>>> = {
  node: {
    lint: `eslint|oxlint|stylelint|standard|ts-standard|xo|knip|publint|attw|markdownlint(?:-cli2)?|cspell|tslint|remark(?!.* (?:-\\w*o|--output))|biome (?:ci|check|lint|format)|(?:next|ng|expo) lint|ultracite (?:check|lint)|(?:dprint|manypkg|vp) check|vp lint|vue-cli-service lint(?=.* --no-fix)|(?:prettier|oxfmt)${CHECKING}`,
    typecheck: 'tsc|tsgo|vue-tsc|svelte-check|tsd|tstyche|astro check|nux[ti] typecheck|flow check',
    build:
      'tsup|tsdown|rollup|rolldown|webpack|esbuild|babel|swc|unbuild|bunchee|microbundle|sass|svelte-package|(?:vite|next|nux[ti]|astro|ng|nest|parcel|react-scripts|react-router|vue-cli-service|rslib|rsbuild|ncc|bun) build',
    test: 'jest|vitest(?! bench)|_?mocha|ava|tap|tape|uvu|borp|jasmine|qunit|(?:node|tsx)(?=.* --test(?: |$))|(?:bun|ng|vp|react-scripts|craco|playwright) test|cypress run|karma start',
  },
  deno: { lint: `deno lint|deno fmt${CHECKING}`, typecheck: 'deno check', test: 'deno test' },
  python: {
    lint: `ruff check|flake8|pylint|pyflakes|pycodestyle|pydocstyle|codespell|(?:ruff format|black|isort)${CHECKING}`,
    typecheck: 'mypy|pyright|basedpyright|(?:ty|pyrefly) check',
    test: 'pytest|unittest|(?:python[\\d.]* (?:\\S*/)?)?manage\\.py test',
  },
  go: {
    lint: 'go vet|golangci-lint run|staticcheck|revive|(?:gofmt|gofumpt|goimports)(?=.* -[ld] )',
    build: 'go build',
    test: 'go test(?!.* -(?:bench|fuzz))|gotestsum',
  },
  rust: {
    lint: `cargo (?:clippy|doc)|(?:cargo fmt|rustfmt)${CHECKING}`,
    typecheck: 'cargo check',
    build: 'cargo build|cargo test(?=.* --no-run)',
    test: 'cargo test|cargo nextest run',
  },
  // Maven and Gradle are judged by their goals.
  java: {},
  php: {
    lint: `phpcs|parallel-lint|phpmd|ecs|composer validate|php-cs-fixer check|(?:pint|php-cs-fixer fix|rector(?: process)?)${CHECKING}`,
    typecheck: 'phpstan(?:\\.phar)?(?: analy[sz]e)?|psalm|phan',
    test: '(?:simple-)?phpunit|pest|paratest|phpspec run|behat|codecept run|php artisan test',
  },
  ruby: {
    lint: 'rubocop|standardrb|erb_?lint|haml-lint|brakeman|rake (?:rubocop|standard)',
    typecheck: 'srb tc|steep check',
    test: 'rspec|cucumber|rake (?:test|spec)|rails test',
  },
  dotnet: { lint: `dotnet format${CHECKING}`, build: 'dotnet build', test: 'dotnet test' },
  elixir: {
    lint: `mix credo|mix (?:format|deps\\.unlock)${CHECKING}`,
    typecheck: 'mix dialyzer',
    build: 'mix compile',
    test: 'mix test',
  },
  cmake: { build: 'cmake(?! -[EP]| --install)', test: 'ctest' },
  any: { lint: 'shellcheck|yamllint|actionlint|typos' },
};

const PATTERNS = Object.entries(TOOLS).flatMap(([toolchain, kinds]) =>
  Object.entries(kinds).map(([kind, source]) => ({
    toolchain: toolchain === 'any' ? null : (toolchain as Toolchain),
    kind: kind as CheckKind,
    pattern: new RegExp(`^(?:${source})(?= |$)`),
  })),
);

/** The packages that are not named after their program. */
const PACKAGES = new Map([
  ['tsc', 'typescript'],
  ['tsgo', 'native-preview'],
  ['attw', 'arethetypeswrong'],
  ['ng', 'angular'],
  ['nest', 'nestjs'],
  ['nuxi', 'nuxt'],
  ['vp', 'vite-plus'],
  ['_mocha', 'mocha'],
  ['svelte-package', 'sveltejs/package'],
  ['vue-cli-service', 'cli-service'],
  ['standardrb', 'standard'],
  ['srb', 'sorbet'],
  ['erblint', 'erb_lint'],
  ['haml-lint', 'haml_lint'],
  ['simple-phpunit', 'phpunit-bridge'],
  ['phpcs', 'codesniffer'],
  ['phpstan.phar', 'phpstan'],
  ['ecs', 'easy-coding-standard'],
  ['mix credo', 'credo'],
  ['mix dialyzer', 'dialyxir'],
]);
const HAS_PACKAGES = /^(?:node|python|php|ruby)$/;
const BUILT_IN = /^(?:node|bun|python[\d.]*|unittest|manage\.py|php|composer|rake)$/;

/** Goals whose meaning is known, for each kind. */
const JAVA_GOALS: [CheckKind, RegExp][] = [
  ['test', /^(?:test|verify|check|build|package|\w+Tests?)$/],
  ['build', /^(?:compile\w*|test-compile|assemble\w*|classes|jar)$/],
  ['lint', /^(?:\w+Check|checkstyle\w*|lint(?:Debug|Release)?|detekt|javadoc|validate)$/],
];
const JAVA_EXTRAS = /^(?:clean|\d+|(?:jacoco|kover)\w*Report|jacoco:\S+|javadoc:\S+)$/;
const JAVA_OPTION_WITH_VALUE =
  /^(?:-(?:f|s|p|P|pl|x|T|D)|--(?:file|settings|projects|activate-profiles|tests|warning-mode|console))$/;

/** Arguments that name the whole project, or a setting that has no bearing on which files are checked. */
const WHOLE =
  /^(?:\.|\.\/\.\.\.|(?:\.\/)?(?:src|tests?|spec)\/?|run|discover|\d+\w?|Debug|Release|warnings|pom\.xml|[\w./-]+\.slnx?)$/;
const LIMITING_OPTION =
  /^(?:--(?:doc|lib|bins?|examples?|benches|no-default-features|only|filter|group|project|package)|-run)(?:=|$)/;

export function toolOf(step: ShellStep): Tool | null {
  if (/^(?:mvn|gradle)w?$/.test(step.program)) return javaTool(step);
  const line = lineOf(step);
  for (const { toolchain, kind, pattern } of PATTERNS) {
    const name = pattern.exec(line)?.[0];
    if (name === undefined) continue;
    const isPackaged = HAS_PACKAGES.test(toolchain ?? '') && !BUILT_IN.test(step.program);
    const needs = PACKAGES.get(name) ?? PACKAGES.get(step.program) ?? (isPackaged ? step.program : null);
    const args = step.words.slice(name.split(' ').length);
    const limits = args.filter((word) => (word.startsWith('-') ? LIMITING_OPTION.test(word) : !WHOLE.test(word)));
    return { name: name.replace(/ analy[sz]e$/, ''), toolchain, kind, needs, limits };
  }
  return null;
}

function javaTool({ program, words, text }: ShellStep): Tool | null {
  const isValue = (at: number) => JAVA_OPTION_WITH_VALUE.test(words[at - 1] ?? '');
  const goals = words.filter((word, at) => at > 0 && !word.startsWith('-') && !isValue(at) && !JAVA_EXTRAS.test(word));
  const kinds = goals.map((goal) => {
    if (program.startsWith('mvn') && goal.includes(':')) return goal.endsWith(':check') ? 'lint' : undefined;
    return JAVA_GOALS.find(([, names]) => names.test(goal.replace(/.*:/, '')))?.[0];
  });
  const found = JAVA_GOALS.find(([kind]) => kinds.includes(kind))?.[0];
  if (!found || kinds.includes(undefined)) return null;
  const kind = found === 'test' && /skipTests|test\.skip| -x (?:test|check)\b/.test(text) ? 'build' : found;
  const values = words.filter((word, at) => (isValue(at) && !WHOLE.test(word)) || /^-(?:P.|Dtest=)/.test(word));
  const limits = [...goals.filter((goal) => !/^(?:test|verify|check|build|package)$/.test(goal)), ...values];
  return { name: `${program.replace(/w$/, '')} ${kind}`, toolchain: 'java', kind, needs: null, limits };
}

/** These only print, or work on the shell's own state. */
const PRINTS =
  /^(?:|echo|printf|true|:|set|export|unset|exit|test|\[\[?|ls|pwd|cat|grep|which|sleep|wait|tee|head|tail|sort|wc|nproc|dirname|fi|done|for|\{|\})$/;
const PREPARES =
  /^(?:git (?:diff|status|rev-parse|ls-files)|go (?:list|env|tool cover|mod (?:verify|download))|coverage (?:report|xml|html|combine|erase)|(?:nyc|c8) (?:report|check-coverage)|deno coverage|svelte-kit sync|(?:next|react-router) typegen|nux[ti] prepare|php artisan config:clear|Composer\S+::disableProcessTimeout|find(?!.* -(?:exec|delete)))(?: |$)/;
const HANDLES_FILES = /^(?:shx )?(?:rm|rimraf|premove|del|mkdir|mkdirp|cp|cpy|copyfiles|touch|chmod) /;

export function onlyPrints({ program, words }: ShellStep): boolean {
  return PRINTS.test(program) || (words.length === 2 && /^(?:--version|-[vV]|version|--info)$/.test(words[1] ?? ''));
}

/** Whether a step is the kind of chore that a script does around its tools, inside the project. */
export function isChore(step: ShellStep): boolean {
  const line = lineOf(step);
  if (/>>? *[/~$](?!dev\/|GITHUB_)/.test(line)) return false;
  if (onlyPrints(step) || PREPARES.test(line)) return true;
  return HANDLES_FILES.test(line) && !step.words.slice(1).some((word) => /^[/~]|^[.*/]+$|\.\.|\$/.test(word));
}
