import { recordAt } from '../../../formats/json.ts';
import { denoConfigIn } from '../calls.ts';
import { checksOf, type Folder, type Stack } from '../folder.ts';
import { scriptsIn } from '../scripts.ts';
import { firstSuitable } from '../trace.ts';

export function denoStack(folder: Folder): Stack | null {
  if (!folder.has('deno.json', 'deno.jsonc', 'deno.lock')) return null;
  const config = denoConfigIn(folder);
  const tasks = (...names: string[]) =>
    names.filter((name) => name in recordAt(config, 'tasks')).map((name) => `deno task ${name}`);
  // A Node.js package may have these files only to be published on JSR.
  if (tasks('test').length === 0 && folder.once(scriptsIn).has('test')) return null;
  const hasTests = folder.holds(/(?:^|[/._])test\.[cm]?[jt]sx?$/, 3);
  const tests = [...tasks('test', 'test:unit'), ...(hasTests ? ['deno test --allow-all'] : [])];
  return {
    toolchain: 'deno',
    label: 'Deno',
    checks: checksOf(
      ['lint', firstSuitable([...tasks('lint'), ...(config.lint ? ['deno lint'] : [])], folder)],
      ['typecheck', firstSuitable(tasks('check', 'typecheck', 'check:types'), folder)],
      ['test', firstSuitable(tests, folder)],
    ),
    setup: folder.has('deno.lock') ? ['deno install --frozen'] : [],
    tools: /\bdeno\b/,
    coversSubfolders: true,
  };
}
