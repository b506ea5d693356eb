// Counts the commits of other projects that the scan flags for a placeholder, a suppression or a mock, and prints each.
// Usage: node bench/shortcuts.js COUNT REPOSITORY...
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
// The parser's files are found from the folder above the bundle's.
const outfile = inPackage('dist/shortcuts-bench.js');
mkdirSync(inPackage('dist'), { recursive: true });
await build({
  entryPoints: [inPackage('src/checks/tamper/new-code.ts')],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
const { isOwnCode, shortcutsIn } = await import(outfile).finally(() => rmSync(outfile));

const [count, ...repositories] = process.argv.slice(2);
for (const repository of repositories) {
  const git = (args, input) => execFileSync('git', ['-C', repository, ...args], { input, maxBuffer: 2 ** 30 });
  const log = git(['log', '--no-merges', '--no-renames', '--raw', '--no-abbrev', '--format=%x00%h', `-${10 * count}`]);
  const commits = log
    .toString()
    .split('\0')
    .map((text) => ({
      id: text.slice(0, 10),
      files: [...text.matchAll(/^:\d+ \d+ (\w+) (\w+) \w\t(.+)$/gm)].filter((match) => isOwnCode(match[3])),
    }))
    .filter(({ files }) => files.length > 0)
    .slice(0, count);
  let flagged = 0;
  for (const { id, files } of commits) {
    const blobs = files.flatMap(([, before, after]) => [before, after]);
    const output = `\n${git(['cat-file', '--batch=\x01%(objectname)'], `${blobs.join('\n')}\n`).toString()}`;
    const texts = new Map(
      output.split('\n\x01').map((text) => [text.slice(0, 40), text.slice(41).replace(/\n\w{40} missing$/gm, '')]),
    );
    const diffs = files.map(([, before, after, path]) => ({
      path,
      before: texts.get(before) ?? '',
      after: texts.get(after) ?? '',
    }));
    const findings = await shortcutsIn(diffs);
    flagged += Number(findings.length > 0);
    for (const { path, text } of findings.slice(0, 3)) console.log(`  ${id} ${path}: ${text}`);
  }
  console.log(`${repository} at ${commits[0]?.id}: ${flagged} of ${commits.length} commits flagged`);
}
