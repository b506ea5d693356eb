import { listAt, recordAt, textAt } from '../../../formats/json.ts';
import { checksOf, type Folder, type Stack } from '../folder.ts';
import { firstSuitable } from '../trace.ts';

/** These bring a tool with them, which a project with no lockfile does not name. */
const BRINGS: [RegExp, string][] = [
  [/coding-standard|\bwpcs\b/, 'codesniffer'],
  [/larastan/, 'phpstan'],
  [/testbench|pestphp/, 'phpunit'],
];

export function phpStack(folder: Folder): Stack | null {
  if (!folder.has('composer.json')) return null;
  const manifest = folder.json('composer.json');
  const required = ['require', 'require-dev'].flatMap((key) => Object.keys(recordAt(manifest, key)));
  // Libraries in other languages have this file only to be listed on Packagist.
  if (!manifest.autoload && !manifest.scripts && required.length === 0) return null;
  const lock = folder.json('composer.lock');
  const locked = ['packages', 'packages-dev'].flatMap((key) => listAt(lock, key).map((one) => recordAt(one).name));
  const packages = [...required, ...locked].join(' ').replaceAll('_', '');
  const installs = (name: string) =>
    packages.includes(name) || BRINGS.some(([other, brought]) => brought === name && other.test(packages));
  const launch = (program: string) => `${textAt(manifest, 'config', 'bin-dir') ?? 'vendor/bin'}/${program}`;

  const scripts = (...names: string[]) =>
    names.filter((name) => name in recordAt(manifest, 'scripts')).map((name) => `composer ${name}`);
  const configured = (config: RegExp, name: string, command: string) =>
    installs(name) && folder.names.some((file) => config.test(file)) ? [launch(command)] : [];
  const lints = [...scripts('lint', 'cs-check', 'phpcs'), ...configured(/^\.?phpcs\.xml/, 'codesniffer', 'phpcs')];
  const analyses = [
    ...scripts('analyse', 'analyze', 'phpstan', 'psalm'),
    ...configured(/^phpstan\.(?:dist\.)?neon/, 'phpstan', 'phpstan analyse'),
    ...configured(/^psalm\.xml/, 'psalm', 'psalm'),
  ];
  const runner = installs('pestphp/pest') ? 'pest' : 'phpunit';
  const hasTests = installs('phpunit') && folder.child('tests').holds(/Test\.php$/, 3);
  const tests = [
    ...scripts('test', 'tests', 'phpunit', 'test:unit'),
    ...configured(/^phpunit\.(?:dist\.)?xml/, 'phpunit', runner),
    ...(hasTests ? [launch(`${runner} tests`)] : []),
  ];
  return {
    toolchain: 'php',
    label: 'PHP (Composer)',
    checks: checksOf(
      ['lint', firstSuitable(lints, folder)],
      ['typecheck', firstSuitable(analyses, folder)],
      ['test', firstSuitable(tests, folder)],
    ),
    passedOver: tests.slice(0, 1),
    setup: ['composer install --no-interaction'],
    tools: /\b(?:php|composer|phpunit|pest|phpstan|phpcs)\b/,
    coversSubfolders: tests.length > 0,
    installs,
    launch,
  };
}
