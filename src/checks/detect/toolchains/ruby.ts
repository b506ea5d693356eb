import { checksOf, type Folder, type Stack } from '../folder.ts';

/** Gems that the user has are used as they are. If any is missing, all go into the project, and not among the user's. */
const BUNDLE_INSTALL = 'bundle check || (bundle config set --local path vendor/bundle && bundle install)';
/** For a project that has Bundler settings of its own, which that command would change. */
const BUNDLE_AS_CONFIGURED = 'bundle check || bundle install';

export function rubyStack(folder: Folder): Stack | null {
  const hasSpecs = folder.child('spec').holds(/_spec\.rb$/, 3);
  const hasTests = folder.child('test').holds(/(?:_test|_spec|(?:^|\/)(?:test|spec)_(?!helper)\w+)\.rb$/, 3);
  const gemspecs = folder.names.filter((name) => name.endsWith('.gemspec'));
  const isBundled = folder.has('Gemfile');
  // A Gemfile alone often serves a website or a mobile build in a project of another language.
  if (!hasSpecs && !hasTests && !(isBundled && (gemspecs.length > 0 || folder.has('config.ru')))) return null;

  const declared = ['Gemfile', 'Gemfile.lock', ...gemspecs]
    .map((name) => folder.read(name).replace(/#.*/g, ''))
    .join('\n');
  const installs = (name: string) => new RegExp(`(?:["']|^ {4})${name}\\b`, 'm').test(declared);
  const launch = (program: string) => (isBundled ? `bundle exec ${program}` : program);
  // Bundler leaves out an optional group.
  const isOptional = (name: string) => new RegExp(`optional: *true(?:(?!\\nend)[^])*["']${name}["']`).test(declared);
  const linter =
    (folder.has('.standard.yml') && installs('standard') && 'standardrb') ||
    (folder.has('.rubocop.yml') && installs('rubocop') && !isOptional('rubocop') && 'rubocop');
  const settings = folder.read('.bundle/config');
  return {
    toolchain: 'ruby',
    label: isBundled ? 'Ruby (Bundler)' : 'Ruby',
    checks: checksOf(
      ['lint', linter && launch(linter)],
      ['test', hasSpecs && (installs('rspec') || !isBundled) && launch('rspec')],
      ['test', hasTests && minitestCommand(folder, launch)],
    ),
    setup: isBundled ? [settings && !settings.includes('vendor/bundle') ? BUNDLE_AS_CONFIGURED : BUNDLE_INSTALL] : [],
    tools: /\b(?:ruby|bundle|rake|rspec|rails|rubocop)\b/,
    coversSubfolders: hasSpecs || hasTests,
    installs,
    launch: (program) => (program === 'rails' ? 'bin/rails' : launch(program)),
  };
}

function minitestCommand(folder: Folder, launch: (program: string) => string): string | null {
  if (folder.child('bin').has('rails')) return 'bin/rails test';
  return /TestTask|task[ (]+(?:["':]test\b|test:)/.test(folder.read('Rakefile')) ? launch('rake test') : null;
}
