import { bump, folder, pkg } from './lib.mjs';

// Each changelog is [up to and with the Unreleased heading, the rest]. The new heading goes between.
const old = '\n## 1.4.2 - 2024-12-31\n\n- Old\n';
const groups = {
  plain: [
    ['# Changelog\n\n## Unreleased\n', `\n- One\n- Two\n${old}`],
    ['# Changelog\n\n## Unreleased\n', `\n### Added\n\n- Zoë's $& and $1\n  - nested\n\n### Fixed\n\n- Two\n${old}`],
    ['## Unreleased\n', '- First release, no final newline'],
  ],
  crlf: [['# Changelog\r\n\r\n## Unreleased\r\n', '\r\n- One\r\n\r\n## 1.4.2 - 2024-12-31\r\n\r\n- Old\r\n']],
  mentions: [
    ['# Changelog\n\nPut notes under `## Unreleased`.\n\n## Unreleased\n', `\n- One\n${old}`],
    ['# Changelog\n\nPut notes under ## Unreleased\n\n## Unreleased\n', `\n- One\n${old}`],
    ['# Changelog\n\n## Unreleased\n', `\n- Explain the ## Unreleased heading\n${old}`],
  ],
};

// The spec leaves blank lines and line endings open.
const lines = (text = '') => text.split(/\r?\n/).filter((line) => line.trim());

for (const [top, rest] of groups[process.argv[2]]) {
  for (const [arg, to, date] of [['minor', '1.5.0', '2025-03-01'], ['3.0.1', '3.0.1', '2024-02-29']]) {
    const dir = folder({ 'package.json': pkg('1.4.2'), 'CHANGELOG.md': top + rest });
    const run = bump(dir, [arg, '--date', date]).exits(0);
    run.check('changelog lines', lines(`${top}## ${to} - ${date}\n${rest}`), lines(run.after['CHANGELOG.md']));
  }
}
