import { PACKAGE_MANAGER } from './scripts.ts';
import { lineOf, type ShellStep } from './shell.ts';

const NO_OP = /^(?:echo|printf|exit|true|false|:|cd|)$/;
const WATCH_FLAG = /^--(?:watch(?:All|-all)?(?:=true)?|ui|looponfail)$/;
const SHORT_WATCH_FLAG = /^(?:tsc|vue-tsc|mocha|vitest|rollup|webpack|babel|ava|vite)$/;
const NEVER_ENDS =
  /^(?:nodemon|watchexec|chokidar|onchange|entr|ptw|pytest-watch|tsc-watch|air|serve|http-server|live-server|webpack-dev-server|uvicorn|gunicorn)\b|^vite$|^\S+ (?:dev|serve|watch|preview|open)(?: |$)|^(?:next|react-scripts) start|\brunserver\b/;
const REWRITES =
  /(?:^| )--(?:fix|write|apply|apply-unsafe|update|updateSnapshot|update-snapshots?|snapshot-update|in-place)(?: |$)|^(?:jest|vitest)\b.* -u\b|^(?:prettier|gofmt|goimports)\b.* -w\b|^go fmt|^(?:black|isort|ruff format|cargo fmt|dprint fmt)\b(?!.* --(?:check|diff))/;
const PUBLISHES =
  /^(?:\S+ (?:run )?(?:publish|deploy|release|push|upload)|gh-pages|semantic-release|release-it|vercel(?! build)|scp|ssh|kubectl|terraform apply|aws s3)(?![\w-])|^docker\b.* --push|^mvnw?\b.* deploy\b/;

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

/** Whether a step cannot serve as a check, because it never exits, rewrites the sources or publishes something. */
export function isUnsuitable(step: ShellStep): boolean {
  const { program, words } = step;
  if (NO_OP.test(program)) return false;
  const watches = words.some((word, at) => isWatchFlag(word, program) && words[at + 1] !== 'false');
  return watches || [NEVER_ENDS, REWRITES, PUBLISHES].some((pattern) => pattern.test(lineOf(step)));
}

/** Whether a step only calls a package script or a make target. */
export function delegates({ program }: ShellStep): boolean {
  return PACKAGE_MANAGER.test(program) || /^(?:g?make|run-[sp]|npm-run-all2?)$/.test(program);
}
