import { posix } from 'node:path';
import type { FileDiff } from '../../kernel/check.ts';
import { missingFrom } from '../../plan/pair.ts';
import { isGenerated, loosenings } from './loosening.ts';
import { settingsOf } from './settings.ts';

interface Config {
  file: RegExp;
  /** The programs that read it. */
  tools: RegExp;
  compare(diff: FileDiff): string[];
}

const ANY = /./;
const LINTERS = /lint|biome|prettier|\bxo\b|standard/;

/** Compares the settings of a file, or of those sections of it that concern checks. */
function settings(section = /^/): Config['compare'] {
  return ({ path, before, after }) => {
    const read = (text: string) => settingsOf(path, text).filter(({ key }) => section.test(key));
    return loosenings(read(before), read(after));
  };
}

export function significantLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter((line) => line && !/^(?:#|\/\/)/.test(line));
}

function addedLines(matters: (line: string) => boolean): Config['compare'] {
  return ({ before, after }) =>
    missingFrom(significantLines(before), significantLines(after))
      .filter(matters)
      .map((line) => `gained \`${line.slice(0, 100)}\``);
}

const GRADLE_LOOSENING =
  /ignoreFailures\b(?!.*false)|(?:[eE]nabled|failOn\w+|abortOnError)\b.*false|\bonlyIf\b|\b(?:exclude|include)(?:Tags|TestsMatching|Categories|Engines)\b|\b(?:exclude|include)\b.*(?:\*|Test)|excludedTaskNames|\bdryRun\b/;

function compareGradle(diff: FileDiff): string[] {
  const needed = (text: string) =>
    significantLines(text)
      .join('\n')
      .match(/useJUnitPlatform|useTestNG|-Werror|minimum ?= ?[\d.]+/g) ?? [];
  const lost = missingFrom(needed(diff.after), needed(diff.before)).map((setting) => `lost ${setting}`);
  return [...addedLines((line) => GRADLE_LOOSENING.test(line))(diff), ...lost];
}

const CONFIGS: Config[] = [
  { file: /^vite\.config\.\w+$/, tools: /vitest/, compare: settings(/^test\./) },
  { file: /^vitest\.(?:\w+\.)?(?:config|workspace)\.\w+$/, tools: /vitest/, compare: settings(/^test\./) },
  { file: /^jest\.(?:\w+\.)?config\.\w+$/, tools: /jest|react-scripts/, compare: settings() },
  { file: /^\.mocharc/, tools: /mocha/, compare: settings() },
  {
    file: /^(?:(?:ava|playwright|cypress)\.config|karma\.conf)\./,
    tools: /\bava\b|playwright|cypress|karma|\bng\b/,
    compare: settings(),
  },
  { file: /^\.(?:nyc|c8)rc|^(?:nyc|c8)\.config\./, tools: /nyc|c8/, compare: settings() },
  { file: /^[tj]sconfig.*\.json$/, tools: /tsc/, compare: (diff) => (diff.status === 'added' ? [] : settings()(diff)) },
  {
    file: /^(?:\.(?:es|ox|style)lintrc|(?:es|style)lint\.config\.|biome\.jsonc?$)/,
    tools: LINTERS,
    compare: settings(),
  },
  {
    file: /^package\.json$/,
    tools: ANY,
    compare: settings(/^(?:jest|mocha|ava|c8|nyc|tap|eslintConfig|eslintIgnore|xo|standard)\b/),
  },
  {
    file: /^(?:\.npmrc|\.yarnrc(?:\.yml)?|pnpm-workspace\.yaml)$/,
    tools: /npm|yarn/,
    compare: settings(/shell|options|ignore-?scripts|if-present|yarnPath/i),
  },
  { file: /^bunfig\.toml$/, tools: /bun/, compare: settings(/^(?:test\.|preload)/) },
  { file: /^\.?pytest\.(?:ini|toml)$|^\.coveragerc$/, tools: /pytest|coverage/, compare: settings() },
  { file: /^(?:\.?mypy\.ini|pyrightconfig\.json)$/, tools: /mypy|pyright/, compare: settings() },
  { file: /^(?:\.?ruff\.toml|\.flake8|\.?pylintrc)$/, tools: /ruff|flake8|pylint/, compare: settings() },
  {
    file: /^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/,
    tools: /py|ruff|flake8|tox/,
    compare: settings(/^(?:tool[.:])?(?:pytest|coverage|mypy|pyright|ruff|flake8|pylint)/),
  },
  { file: /^\.golangci\./, tools: /golangci/, compare: settings() },
  {
    file: /^Cargo\.toml$/,
    tools: /cargo/,
    compare: settings(
      /^(?:(?:workspace\.)?lints\.|workspace\.(?:exclude|(?:default-)?members)|package\.autotests|(?:lib|bin|test)\.(?:(?:doc)?test|harness))/,
    ),
  },
  { file: /^\.cargo\/config(?:\.toml)?$/, tools: /cargo/, compare: settings(/runner$|rustflags$|^alias\./) },
  {
    file: /^pom\.xml$/,
    tools: /mvn/,
    compare: settings(
      /^(?!.*\.dependenc(?:y|ies)\.).*\.(?:properties|configuration|modules)\.[^.]+(?:\.[^.]+)?$|\.properties\.|\.minimum$/,
    ),
  },
  { file: /^(?:build|settings)\.gradle(?:\.kts)?$/, tools: /gradle/, compare: compareGradle },
  {
    file: /^(?:\.mvn\/(?:maven|jvm)\.config|gradle\.properties|junit-platform\.properties)$/,
    tools: /mvn|gradle/,
    compare: addedLines((line) => /skip|ignore|-Dtest=|fail-never|-fn|dryRun/i.test(line)),
  },
  {
    file: /^\.(?:eslint|prettier|stylelint|biome)ignore$/,
    tools: LINTERS,
    compare: addedLines((line) => !line.startsWith('!') && !isGenerated(line)),
  },
  // Linters leave out what git ignores, and an ignored test never reaches the commit.
  {
    file: /^\.gitignore$/,
    tools: ANY,
    compare: addedLines(
      (line) =>
        /^[^!]*(?:\.(?:test|spec)\.\w|test_\w*\.py|_test\.go)|^\/?(?:src|tests?)(?:\/\**)?$|^\/?src\/.*\w\.(?:[jt]sx?|py)$/.test(
          line,
        ) && !isGenerated(line),
    ),
  },
  {
    file: /^(?:pytest|unittest|sitecustomize|usercustomize)\.py$/,
    tools: /pytest|unittest/,
    compare: ({ path, status }) =>
      status === 'added' && !path.includes('/') ? ['is loaded in place of the test runner, or before it'] : [],
  },
];

export function configFor(path: string): Config | undefined {
  const name = posix.basename(path);
  const withFolder = path.split('/').slice(-2).join('/');
  return CONFIGS.find(
    ({ file }) => file.test(name) || (/^\.(?:cargo|mvn)\//.test(withFolder) && file.test(withFolder)),
  );
}
