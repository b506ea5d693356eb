import { join, posix } from 'node:path';
import { parse } from 'smol-toml';
import { bestEffort } from '../../errors.ts';
import { listAt } from '../../formats/json.ts';
import type { Folder } from './folder.ts';

const FOR_TESTING = ['dev', 'test', 'tests', 'testing'];
const LIST = /^(?:(?:dev|test|tests|testing)-requirements|requirements(?:[-_.](?:dev|test|tests|testing))?)\.txt$/;

/** What a folder's manifests ask for to run and test it, as the lines of a requirements file in that folder. */
export function pythonRequirements(folder: Folder): string[] {
  const project = bestEffort(() => parse(folder.read('pyproject.toml')));
  const declared = [
    ...listAt(project, 'project', 'dependencies'),
    ...FOR_TESTING.flatMap((name) => listAt(project, 'project', 'optional-dependencies', name)),
    ...FOR_TESTING.flatMap((name) => listAt(project, 'dependency-groups', name)),
  ];
  const listed = folder.names.filter((name) => LIST.test(name)).flatMap((name) => linesOf(folder, name, []));
  return [...new Set([...listed, ...declared.filter((line) => typeof line === 'string')])];
}

/** Leaves out the project itself, which is installed apart from what it needs. */
function linesOf(folder: Folder, name: string, including: string[]): string[] {
  if (including.includes(name)) return [];
  const at = (path: string) => posix.join(posix.dirname(name), path);
  return folder
    .read(name)
    .replace(/\\\r?\n/g, ' ')
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter((line) => line !== '' && !/^(?:-e +)?\.(?:\[.*\])?$/.test(line))
    .flatMap((line) => {
      const [, flag, path = ''] = /^(-[rc]|--requirement|--constraint)[ =]+([^\s:]+)$/.exec(line) ?? [];
      if (!flag) return line;
      return /^-+r/.test(flag) ? linesOf(folder, at(path), [...including, name]) : `-c ${join(folder.path, at(path))}`;
    });
}

/** The requirements that `known` lacks, after the options that say where to find them. Empty if there are none. */
export function newRequirements(lines: readonly string[], known: readonly string[]): string[] {
  const isOption = (line: string) => /^-(?!e |-editable)/.test(line);
  const added = lines.filter((line) => !isOption(line) && !known.includes(line));
  return added.length > 0 ? [...lines.filter(isOption), ...added] : [];
}

/** Those requirements that pip can install without running any code, as a requirements file. Empty if there are none. */
export function wheelsOnly(lines: readonly string[]): string[] {
  const named = lines.filter((line) => /^\w[^/@]*$/.test(line) && !/\.(?:zip|tar|tgz|tbz)\b/.test(line));
  const sources = lines.filter((line) => /^(?:-[if]|--(?:(?:extra-)?index-url|find-links|trusted-host))\b/.test(line));
  return named.length > 0 ? [...sources, '--only-binary :all:', ...named] : [];
}
