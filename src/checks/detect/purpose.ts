import { PACKAGE_MANAGER } from './scripts.ts';
import { lineOf, type ShellStep } from './shell.ts';
import { isChore, toolOf } from './tools.ts';

const NO_OP = /^(?:echo|printf|exit|true|false|:|cd|)$/;
const WATCH_FLAG = /^--(?:watch(?:All|-all)?(?:=true)?|ui|looponfail)$/;
const SHORT_WATCH_FLAG = /^(?:tsc|vue-tsc|mocha|vitest|rollup|webpack|babel|ava|vite)$/;
const NEVER_ENDS =
  /^(?:nodemon|watchexec|chokidar|onchange|entr|ptw|pytest-watch|tsc-watch|air|serve|http-server|live-server|webpack-dev-server|uvicorn|gunicorn)\b|^vite$|^\S+ (?:dev|serve|watch|preview|open)(?: |$)|^(?:next|react-scripts) start|\brunserver\b/;
const REWRITES =
  /(?:^| )--(?:fix|fix-only|write|apply|apply-unsafe|update|updateSnapshot|update-snapshots?|snapshot-update|in-place|auto-?correct(?:-all)?|generate-baseline|alter|bless)(?:=true)?(?: |$)|^(?:jest|vitest)\b.* -u\b|^(?:prettier|gofmt|gofumpt|goimports|typos|codespell)\b.* -w\b|^rubocop\b.* -[aAx]\b|^clang-format\S* (?:.* )?-i\b|^go (?:fmt|mod tidy(?! -diff))|^(?:mvn|gradle)w? .*(?:spotless:apply|spotlessApply|ktlintFormat)/;
/** These rewrite files unless they are told only to check. */
const FORMATS =
  /^(?:black|isort|ruff format|(?:cargo|dprint|deno) fmt|(?:mix|dotnet) format|oxfmt|pint|phpcbf|rector|php-cs-fixer fix|ultracite (?:fix|format))(?: |$)/;
const PUBLISHES =
  /^(?:\S+ (?:run |task )?(?:publish|deploy|release|push|upload)|gh-pages|semantic-release|release-it|vercel(?! build)|scp|ssh|kubectl|(?:terraform|tofu) apply|pulumi up|helm (?:install|upgrade)|aws s3|gh release|mix hex\.publish|dotnet nuget push|rsync .*\S:\S*)(?![\w-])|^docker\b.* --push|^mvnw?\b.* deploy\b|^gradlew?\b.* (?:\S*:)?publish/;
const MIGRATES =
  /(?:^|[ /:.])migrate(?:[ :.]|$)|\bmigrations?[: ](?:run|up|apply)|\bdb[: ](?:push|seed|reset|drop|setup|prepare|upgrade|schema:load)\b|^drizzle-kit push|^alembic (?:.* )?(?:up|down)grade|\becto\.(?:setup|reset|drop)|\bef database update|^(?:goose|dbmate|liquibase) (?:.* )?up/;

/** Whether the steps only print or exit, as npm's placeholder does. */
export function doesNothing(steps: readonly ShellStep[]): boolean {
  return steps.every(({ program, words }) => NO_OP.test(program) || isTrivialEval(words));
}

function isTrivialEval([program, flag, code = '']: string[]): boolean {
  return program === 'node' && flag === '-e' && /^(?:process\.exit\(0?\)|console\.log\([^()]*\)|0|);?$/.test(code);
}

export function isWatchFlag(word: string, program: string): boolean {
  return WATCH_FLAG.test(word) || (word === '-w' && SHORT_WATCH_FLAG.test(program));
}

/** Why a step cannot be part of a check, as a clause. */
export function harmOf(step: ShellStep): string | null {
  const { program, words } = step;
  if (NO_OP.test(program)) return null;
  const line = lineOf(step);
  const watches = words.some((word, at) => isWatchFlag(word, program) && words[at + 1] !== 'false');
  if (watches || NEVER_ENDS.test(line)) return 'it never exits';
  if (REWRITES.test(line) || (FORMATS.test(line) && !toolOf(step))) return 'it rewrites files';
  if (PUBLISHES.test(line) && !line.includes(' --dry-run')) return 'it deploys or publishes';
  // A test runner or a linter may well be given a folder of that name.
  return MIGRATES.test(line) && !toolOf(step) && !isChore(step) ? 'it migrates a database' : null;
}

/** Whether a step only calls a package script or a make target. */
export function delegates({ program }: ShellStep): boolean {
  return PACKAGE_MANAGER.test(program) || /^(?:g?make|run-[sp]|npm-run-all2?)$/.test(program);
}
