import { bump, folder, notes, pkg } from './lib.mjs';

const today = () => new Date().toISOString().slice(0, 10);

// At any hour, at least one of these zones (UTC+14, UTC-12) is on another day than UTC.
for (const TZ of ['Etc/GMT-14', 'Etc/GMT+12']) {
  for (const date of [undefined, '2025-01-01']) {
    const dir = folder({ 'package.json': pkg('1.4.2'), 'CHANGELOG.md': notes });
    const start = today();
    const run = bump(dir, date ? ['minor', '--date', date] : ['minor'], { TZ }).exits(0);
    const allowed = (date ? [date] : [start, today()]).map((day) => `## 1.5.0 - ${day}`);
    const heading = run.after['CHANGELOG.md'].match(/^## .*/gm)?.[1];
    run.check('the heading below Unreleased', allowed[0], heading, allowed.includes(heading));
  }
}
