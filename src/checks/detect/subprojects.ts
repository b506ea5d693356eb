// Finds each toolchain in each folder of a project.

import { relative } from 'node:path';
import { quote } from 'shlex';
import type { Folder, Stack } from './folder.ts';
import { cmakeStack } from './toolchains/cmake.ts';
import { goStack, javaStack, rustStack } from './toolchains/compiled.ts';
import { denoStack } from './toolchains/deno.ts';
import { dotnetStack } from './toolchains/dotnet.ts';
import { elixirStack } from './toolchains/elixir.ts';
import { makeStack } from './toolchains/make.ts';
import { nodeStack } from './toolchains/node.ts';
import { phpStack } from './toolchains/php.ts';
import { pythonStack } from './toolchains/python.ts';
import { rubyStack } from './toolchains/ruby.ts';
import type { ToolUse } from './trace.ts';

const TOOLCHAINS = [
  makeStack,
  nodeStack,
  denoStack,
  pythonStack,
  goStack,
  rustStack,
  javaStack,
  phpStack,
  rubyStack,
  dotnetStack,
  elixirStack,
  cmakeStack,
];
const NOT_A_PROJECT =
  /^[._]|^(?:node_modules|vendor|third[_-]?party|external|deps|dist|build|out|target|venv|env|tmp|docs?|examples?|samples?|demos?|templates?|fixtures?|testdata|tests?|e2e|specs?|bench(?:es|marks?)?|fuzz|scripts)$/i;
/** Under a project, these hold builds for other platforms, which its own developers seldom run. */
const SIDE_BUILD = /^(?:support|contrib|android|ios|bindings|extras?)$/i;
const HOLDS_PROJECTS = /^(?:apps|packages|services|libs|modules|crates|projects|src)$/;
const MAX_FOLDERS = 100;

/** One toolchain in one folder. */
export interface Subproject extends Stack {
  /** Relative to the root, which is `.`. */
  path: string;
  folder: Folder;
}

export function subprojectsOf(top: Folder): Subproject[] {
  const atTop = TOOLCHAINS.map((toolchain) => toolchain(top));
  const isProject = atTop.some((stack) => stack && stack.toolchain !== 'make' && stack.checks.length > 0);
  const inside = (folder: Folder) =>
    folder.subfolders.filter((name) => !NOT_A_PROJECT.test(name) && !(isProject && SIDE_BUILD.test(name)));
  const paths = inside(top)
    .flatMap((name) => [
      name,
      ...(HOLDS_PROJECTS.test(name) ? inside(top.child(name)) : []).map((sub) => `${name}/${sub}`),
    ])
    .slice(0, MAX_FOLDERS);
  return TOOLCHAINS.flatMap((toolchain, at) => {
    const found: Subproject[] = [];
    for (const path of ['.', ...paths]) {
      if (found.some((other) => other.coversSubfolders && holds(other, path))) continue;
      const stack = path === '.' ? atTop[at] : toolchain(top.child(path));
      if (stack) found.push({ ...stack, path, folder: top.child(path) });
    }
    return found;
  }).sort((a, b) => Number(a.path !== '.') - Number(b.path !== '.'));
}

function holds({ path }: Subproject, inner: string): boolean {
  return path === '.' || `${inner}/`.startsWith(`${path}/`);
}

/** The subproject that provides a tool in the folder where it runs. */
export function providerOf(
  { toolchain, folder }: Pick<ToolUse, 'toolchain' | 'folder'>,
  subprojects: readonly Subproject[],
): Subproject | undefined {
  const above = subprojects.filter(
    (one) => one.toolchain === toolchain && !relative(one.folder.path, folder.path).startsWith('..'),
  );
  return above.sort((a, b) => b.folder.path.length - a.folder.path.length)[0];
}

export function inFolder(path: string, command: string): string {
  if (path === '.') return command;
  return `cd ${quote(path)} && ${command.includes(' || ') ? `(${command})` : command}`;
}
