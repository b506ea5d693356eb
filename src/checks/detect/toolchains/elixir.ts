import { checksOf, type Folder, type Stack } from '../folder.ts';

export function elixirStack(folder: Folder): Stack | null {
  if (!folder.has('mix.exs')) return null;
  const manifest = folder.read('mix.exs').replace(/^\s*#.*/gm, '');
  const isUmbrella = manifest.includes('apps_path:');
  const installs = (name: string) => manifest.includes(`{:${name},`);
  const hasTests = isUmbrella || folder.child('test').holds(/_test\.exs$/, 4);
  return {
    toolchain: 'elixir',
    label: 'Elixir (Mix)',
    checks: checksOf(
      ['lint', folder.has('.credo.exs') && installs('credo') && 'mix credo'],
      ['build', !hasTests && 'mix compile'],
      ['test', hasTests && 'mix test'],
    ),
    setup: folder.has('mix.lock') || /\{:\w+, *(?:"|git|path)/.test(manifest) ? ['mix deps.get'] : [],
    tools: /\bmix\b/,
    coversSubfolders: isUmbrella,
    installs,
  };
}
