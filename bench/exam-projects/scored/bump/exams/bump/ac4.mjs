import { bump, changelog, folder, manifest, read, scenario } from './lib.mjs';

const args = ['minor', '--date', '2025-03-01'];
const heading = '## 1.5.0 - 2025-03-01';
const files = (log) => ({ 'package.json': manifest('1.4.2'), 'CHANGELOG.md': log });
// The spec leaves blank lines and line endings open.
const lines = (text) => text.split(/\r?\n/).filter((line) => line.trim());

function moves(above, below, eol = '\n') {
  const run = bump(args, files([...above, '## Unreleased', ...below, ''].join(eol)));
  const expected = [...above, '## Unreleased', heading, ...below].filter(Boolean);
  run.check('changelog lines, blank ones aside', lines(run.after['CHANGELOG.md']), expected);
}

scenario({
  moves() {
    const old = ['', '## 1.4.2 - 2025-01-10', '', '- Old fix'];
    moves(['# Changelog', ''], ['', '- One', '- Two', ...old]);
    moves([], ['- The first release']);
    moves(['# Changelog', ''], ['', '### Added', '', "- Café costs $1, $& and $'", '  - Nested', '', '### Fixed', '- Two', ...old]);

    const other = folder(files(changelog));
    const run = bump(['2.0.0', '--dir', other, '--date', '2024-02-29'], {});
    const expected = ['# Changelog', '## Unreleased', '## 2.0.0 - 2024-02-29', '- New thing'];
    run.check(`changelog in --dir, which was ${JSON.stringify(changelog)}`, lines(read(other)['CHANGELOG.md']), expected);
  },
  heading() {
    moves(['# Changelog', '', 'Put new notes under `## Unreleased`.', ''], ['', '- One']);
    moves(['# Changelog', ''], ['', '- One', '', '## 1.4.2 - 2025-01-10', '- Old fix'], '\r\n');
  },
  today() {
    // At any hour, the local date in one of these zones differs from UTC's.
    for (const TZ of ['Etc/GMT-14', 'Etc/GMT+12']) {
      const today = () => `## 1.5.0 - ${new Date().toISOString().slice(0, 10)}`;
      const before = today();
      const run = bump(['minor'], files(changelog), { TZ });
      const got = lines(run.after['CHANGELOG.md'])[2];
      run.check('the new heading', got, got === before ? before : today()); // Midnight may pass.
    }
  },
  none() {
    const bare = bump(args, { 'package.json': manifest('1.4.2') });
    bare.releases('1.5.0');
    bare.check('files afterwards', Object.keys(bare.after), ['package.json']);

    const log = '# Changelog\n\n## 1.4.2 - 2025-01-10\n\n- Drop the `## Unreleased` section\n';
    const run = bump(args, files(log));
    run.releases('1.5.0');
    run.check('a changelog with no Unreleased heading', run.after['CHANGELOG.md'], log);
  },
});
