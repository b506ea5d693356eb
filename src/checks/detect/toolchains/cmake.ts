import type { Folder, Stack } from '../folder.ts';

const TESTING = /\b(?:enable_testing *\(|include *\( *CTest\b|add_test *\()/i;
const TESTS_OPTION = /\boption *\(\s*((?:[A-Z\d]+_){0,2}?(?:(?:BUILD|ENABLE|WITH)_)?(?:UNIT_?)?TEST(?:S|ING)?)\s/gi;
/** Beside one of these, CMake builds an extension, which that toolchain builds by itself. */
const OTHER_MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod'];

export function cmakeStack(folder: Folder): Stack | null {
  const lists = (path: string) => folder.read(`${path}/CMakeLists.txt`).replace(/#.*/g, '');
  if (!folder.has('CMakeLists.txt') || !/^\s*project *\(/im.test(lists('.'))) return null;
  const hasTests = ['.', 'test', 'tests'].some((path) => TESTING.test(lists(path)));
  if (!hasTests && folder.has(...OTHER_MANIFESTS)) return null;

  const names = [...lists('.').matchAll(TESTS_OPTION)].map(([, name = '']) => name);
  // Of several such options, the shortest is the one for the ordinary tests.
  const [option] = names
    .filter((name) => !/(?:^|_)(?:NO|DISABLE|SKIP)_/i.test(name))
    .sort((a, b) => a.length - b.length);
  const output = folder.has('build') && !folder.child('build').has('CMakeCache.txt', 'CMakeFiles') ? 'out' : 'build';
  const build = `cmake -S . -B ${output}${option ? ` -D${option}=ON` : ''} && cmake --build ${output} --parallel 4`;
  return {
    toolchain: 'cmake',
    label: 'CMake',
    // It is one command, since a check cannot count on files that another has left.
    checks: [
      hasTests
        ? { kind: 'test', run: `${build} && ctest --test-dir ${output} --output-on-failure --no-tests=error` }
        : { kind: 'build', run: build },
    ],
    setup: [],
    tools: /\b(?:cmake|ctest)\b/,
    coversSubfolders: true,
  };
}
