// What each changed file is to the challenge.

import { isWithin, OWN_PATHS } from '../../formats/layout.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import { grammarOf } from '../syntax/grammars.ts';
import { isSnapshot, isTestCode } from '../tamper/paths.ts';

/** `tooling` is what tests need in order to run at all, and `content` is pages, styles, settings and docs. */
export type FileRole = 'test' | 'tooling' | 'code' | 'other-code' | 'content';

const TEST_FOLDER = /(?:^|\/)(?:tests?|__(?:tests?|mocks|fixtures)__|spec|e2e|testdata|src\/\w+Test)\//i;
const TEST_FILE = /(?:(?:^|\/)test[_-][^/]*|[._-](?:test|spec)s?|[a-z]Tests?)\.\w+$|\.(?:bats|feature|t)$/;
const TOOLING =
  /(?:^|\/)(?:[tj]sconfig[^/]*\.json|(?:vitest|vite|jest|babel|playwright|eslint)\.(?:config|workspace)\.\w+|\.(?:mocharc|babelrc|swcrc|eslintrc)[^/]*|\.git(?:ignore|attributes|modules)|(?:pytest|tox)\.ini|setup\.(?:cfg|py)|noxfile\.py|go\.work|build\.rs|settings\.gradle(?:\.kts)?|gradle\.properties|(?:gradle|\.mvn)\/.*|gradlew|mvnw|(?:GNUm|[Mm])akefile|CMakeLists\.txt|Rakefile|justfile|pnpm-workspace\.yaml)$|\.d\.[cm]?ts$|\.pyi$/;
const OTHER_CODE =
  /\.(?:c|cc|cpp|cxx|h|hpp|cs|fs|rb|php|kt|scala|groovy|swift|m|dart|exs?|erl|hs|ml|clj|lua|pl|pm|r|jl|nim|zig|sh|bash|zsh|ps1|vue|svelte|astro)$/i;

export function roleOf(path: string): FileRole {
  if (isWithin(path, OWN_PATHS) || isManifest(path) || isLockfile(path) || TOOLING.test(path)) return 'tooling';
  if (isTestCode(path) || isSnapshot(path) || TEST_FOLDER.test(path)) return 'test';
  if (grammarOf(path)) return /(?:^|\/)tests\.rs$/.test(path) ? 'test' : 'code';
  if (TEST_FILE.test(path)) return 'test';
  return OTHER_CODE.test(path) ? 'other-code' : 'content';
}
