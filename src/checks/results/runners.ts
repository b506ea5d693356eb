import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quote } from 'shlex';
import type { Environment } from '../../system/command.ts';
import { lineOf, type ShellStep } from '../detect/shell.ts';
import { CargoReader } from './cargo.ts';
import type { LeafCommand } from './chain.ts';
import { GoReader } from './go.ts';
import { NODE_REPORTER } from './node-reporter.ts';
import type { OutputReader } from './report.ts';
import { UnittestReader } from './unittest.ts';

/** How to make one runner run every test and report each by name. */
export interface Request {
  /** Added to the runner's command line, if the check's command passes arguments on to it. */
  args?: string;
  /** Appended to the values of these variables. */
  env?: Environment;
  /** A glob for the reports that it writes into the project anyway. */
  files?: string;
  reader?: OutputReader;
}

interface Runner {
  command: RegExp;
  /** Matches options with which one failing test keeps other tests or steps from running. */
  stopsEarly?: RegExp;
  /** Reports that are written to `folder` are read afterwards. */
  ask(folder: string, line: string, chain: readonly LeafCommand[]): Request;
}

const BAIL = / --(?:bail(?![= ](?:0|false))|fail-?fast)\b/;

const TO_STDOUT = '--test-reporter-destination=stdout';

const RUNNERS: Runner[] = [
  {
    command: /^(?:node|tsx) .*--test\b/,
    ask(folder, line) {
      const reporter = join(folder, 'reporter.mjs');
      writeFileSync(reporter, NODE_REPORTER);
      const options = [`--test-reporter=${pathToFileURL(reporter).href}`, TO_STDOUT];
      // Node wants a destination for each reporter as soon as there are two.
      if (!line.includes('--test-reporter')) options.push('--test-reporter=spec');
      if (!line.includes('--test-reporter-destination')) options.push(TO_STDOUT);
      return { env: { NODE_OPTIONS: options.join(' ') } };
    },
  },
  {
    command: /^vitest\b(?!.* --outputFile[= ])/,
    ask: (folder, line) => ({
      args: `--reporter=default --reporter=json --outputFile.json=${jsonIn(folder)}${noBail(line)}`,
    }),
  },
  {
    command: /^(?:jest|(?:react-scripts|craco) test)\b(?!.* --outputFile)/,
    stopsEarly: / -b\b/,
    ask: (folder, line) => ({ args: `--json --outputFile=${jsonIn(folder)}${noBail(line)}` }),
  },
  {
    command: /^_?mocha\b/,
    stopsEarly: / -b\b/,
    ask(folder) {
      const reporter = join(folder, 'reporter.cjs');
      writeFileSync(reporter, MOCHA_REPORTER);
      return { args: `--no-bail --reporter=${quote(reporter)}` };
    },
  },
  {
    command: /^py\.?test\b/,
    stopsEarly: / (?:-[a-z]*x[a-z]*|--exitfirst|--maxfail[= ][1-9]\d*|--sw|--stepwise|--lf|--last-failed)(?= |$)/,
    ask: (folder) => ({ env: { PYTEST_ADDOPTS: `--maxfail=0 --junitxml=${quote(join(folder, 'results.xml'))}` } }),
  },
  {
    command: /^unittest\b|manage\.py test\b/,
    stopsEarly: / -[a-z]*f[a-z]*(?= |$)/,
    ask: (_folder, line) => ({ args: line.includes('manage.py') ? '-v 2' : '-v', reader: new UnittestReader() }),
  },
  {
    command: /^go test\b/,
    stopsEarly: /[ .-]failfast\b/,
    ask(_folder, line, chain) {
      // The variable also reaches other go commands, such as a test's own `go list`, so it is the last resort.
      const takesArgs = chain.at(-1)?.argsSeparator !== null && !line.includes(' -args');
      const alone = chain.every(({ text }) => !/\bgo (?!test)/.test(text));
      const how = takesArgs ? { args: '-json' } : alone ? { env: { GOFLAGS: "-json '-exec=env GOFLAGS='" } } : {};
      return { ...how, reader: new GoReader() };
    },
  },
  {
    command: /^cargo (?:\+\S+ )?test\b/,
    ask: (_folder, line) => ({
      args: / --(?: |no-fail-fast)/.test(line) ? '' : '--no-fail-fast',
      reader: new CargoReader(),
    }),
  },
  {
    command: /^mvnw?\b/,
    // Later phases never run after a failing test, and quiet output hides the modules that were left out.
    stopsEarly: / (?:package|verify|install|-q|--quiet|-Dsurefire\.skipAfter\S*)(?= |$)/,
    ask: () => ({ args: '--fail-at-end', files: '**/target/surefire-reports/TEST-*.xml' }),
  },
  {
    command: /^gradlew?\b/,
    stopsEarly: / (?:\S*:)?(?:build|check)(?= |$)/,
    ask: () => ({ args: '--continue', files: '**/build/test-results/**/TEST-*.xml' }),
  },
];

/** Mocha takes one reporter, and the usual output is still wanted. */
const MOCHA_REPORTER = `const program = require('node:fs').realpathSync(process.argv[1]);
const { reporters } = require('node:module').createRequire(program)('mocha');
module.exports = function (runner, options) {
  new reporters.Spec(runner, options);
  const reporterOption = { output: require('node:path').join(__dirname, 'results.json') };
  new reporters.JSON(runner, { ...options, reporterOption });
};
`;

function jsonIn(folder: string): string {
  return quote(join(folder, 'results.json'));
}

/** Overrides `bail` in a configuration file, unless the command has the option: giving it twice is an error. */
function noBail(line: string): string {
  return line.includes(' --bail') ? '' : ' --bail=0';
}

function runnerOf(step: ShellStep): Runner | undefined {
  return RUNNERS.find(({ command }) => command.test(lineOf(step)));
}

export function askForResults(step: ShellStep, chain: readonly LeafCommand[], folder: string): Request {
  return runnerOf(step)?.ask(folder, lineOf(step), chain) ?? {};
}

export function stopsEarly(step: ShellStep): boolean {
  return BAIL.test(step.text) || (runnerOf(step)?.stopsEarly?.test(step.text) ?? false);
}

const NO_TESTS =
  /^(?:|cd|set|export|unset|source|\.|echo|printf|rm|rimraf|mkdir|cp|mv|touch|sleep|true|tsc|vue-tsc|tsup|esbuild|rollup|webpack|vite|babel|eslint|oxlint|biome|prettier|standard|xo|ruff|flake8|mypy|pyright|black|go|gofmt|golangci-lint|cargo|cc|gcc|g\+\+|clang|pip3?|uv|poetry|prisma|coverage|install|ci)$/;
const PREPARES = /\b(?:build|compile|generate|codegen|lint|clean|migrate)\b/;

/** False only for a step that is known to do something else. */
export function mayRunTests(step: ShellStep): boolean {
  if (runnerOf(step) || /^cargo (?:nextest|llvm-cov|tarpaulin)|^go run/.test(lineOf(step))) return true;
  return !NO_TESTS.test(step.program) && !(PREPARES.test(step.text) && !/test|spec/.test(step.text));
}
