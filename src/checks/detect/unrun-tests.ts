// Finds tests that no check runs. A build would land work without them, and a planner would set up a second runner.

import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { counted, listed } from '../../formats/wording.ts';
import { Folder } from './folder.ts';
import { detect } from './index.ts';

const TEST_FILE =
  /(?:^|\/)(?:test[_-][^/]+|[^/]+(?:[._-](?:tests?|spec)|(?:Tests?|Spec))|(?:[Tt]ests?|spec)\/[^/]+)\.(?:[cm]?[jt]sx?|py|rb|php|go|rs|java|kt|scala|clj|[cf]s|exs|erl|c|cc|cpp|swift|dart|lua|hs|ml|zig|jl|bats|R|t)$/;
const NO_CODE =
  /^[._]|^(?:node_modules|vendor|deps|venv|env|dist|build|target|third[_-]?party|examples?|docs?|fixtures?)$/;
const DEPTH = 5;
/** A first task often leaves a single sample, which says little. */
const FEWEST = 2;

/** For a project with no configured check. `null` if a detected one runs tests, or if there are none. */
export function unrunTests(root: string): UserError | null {
  if (detect(root).runsTests) return null;
  const files = [...new Folder(root).files(DEPTH, NO_CODE)].filter((path) => TEST_FILE.test(path));
  if (files.length < FEWEST) return null;
  return new UserError(
    `The project has ${counted(files.length, 'test file')}, such as ${listed(files.slice(0, 2))}, but no command that runs them was found.`,
    `Name it in ${LAYOUT.config}, as in {"checks": ["make test"]}. vralphy fix also takes --check.`,
  );
}
