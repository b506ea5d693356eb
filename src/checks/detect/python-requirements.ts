import { join, posix } from 'node:path';
import { parse } from 'smol-toml';
import { bestEffort } from '../../errors.ts';
import { listAt, recordAt } from '../../formats/json.ts';
import type { Folder } from './folder.ts';

const FOR_TESTING = ['dev', 'test', 'tests', 'testing'];
const LIST = /^(?:(?:dev|test|tests|testing)-requirements|requirements(?:[-_.](?:dev|test|tests|testing))?)\.txt$/;

/** What a folder's manifests ask for to run and test it, as the lines of a requirements file in that folder. */
export function pythonRequirements(folder: Folder): string[] {
  const project = folder.once(pyprojectIn);
  const declared = [
    ...listAt(project, 'project', 'dependencies'),
    ...FOR_TESTING.flatMap((name) => listAt(project, 'project', 'optional-dependencies', name)),
    ...FOR_TESTING.flatMap((name) => listAt(project, 'dependency-groups', name)),
  ];
  const listed = folder.names.filter((name) => LIST.test(name)).flatMap((name) => linesOf(folder, name, []));
  return [...new Set([...listed, ...declared.filter((line) => typeof line === 'string')])];
}

function pyprojectIn(folder: Folder): unknown {
  return bestEffort(() => parse(folder.read('pyproject.toml')));
}

/** The names of the packages that the project installs: those in its lockfile or, with none, in its manifests. */
export function pythonPackagesOf(folder: Folder): { names: Set<string>; isLocked: boolean } {
  const locks = [...folder.upward()].flatMap((one) => ['uv', 'poetry', 'pdm'].map((name) => one.read(`${name}.lock`)));
  const locked = locks.find(Boolean)?.match(/(?<=^name = ")[^"]+/gm) ?? [];
  if (locked.length > 0) return { names: new Set(locked), isLocked: true };
  const lists = ['.', 'requirements'].flatMap((path) =>
    folder
      .child(path)
      .names.filter(
        (name) => /requirements.*\.txt$/.test(`${path}/${name}`) || /^(?:setup\.(?:py|cfg)|Pipfile)$/.test(name),
      )
      .map((name) =>
        folder
          .child(path)
          .read(name)
          .replace(/#.*|^\[.*/gm, ''),
      ),
  );
  const project = folder.once(pyprojectIn);
  const tables = [
    recordAt(project, 'project'),
    recordAt(project, 'dependency-groups'),
    ...['poetry', 'pdm', 'uv'].map((manager) => recordAt(project, 'tool', manager)),
  ];
  const words = [...lists, JSON.stringify(tables)].join('\n').match(/[\w-]+/g);
  // The programs in a virtual environment are there whatever the manifests say.
  const present = ['.venv', 'venv', 'env'].flatMap((name) =>
    folder.has(name) ? folder.child(`${name}/bin`).names : [],
  );
  return { names: new Set([...(words ?? []), ...present]), isLocked: false };
}

/** `uv sync` installs only the group `dev` unless it is told of the other groups and extras that hold the tools. */
export function uvOptionsFor(folder: Folder): string {
  const project = folder.once(pyprojectIn);
  const holders = (option: string, ...table: string[]) =>
    Object.entries(recordAt(project, ...table)).map(([name, list]) => ({ option, name, text: JSON.stringify(list) }));
  const groups = holders('--group', 'dependency-groups');
  const dev = groups.find(({ name }) => name === 'dev')?.text ?? '';
  const byDefault = JSON.stringify([
    listAt(project, 'project', 'dependencies'),
    listAt(project, 'tool', 'uv', 'dev-dependencies'),
  ]);
  const defaults = listAt(project, 'tool', 'uv', 'default-groups');
  const included = groups.filter(({ name }) => name === 'dev' || dev.includes(`:"${name}"`) || defaults.includes(name));
  const others = [...groups, ...holders('--extra', 'project', 'optional-dependencies')];
  const wanted = ['pytest', 'ruff', 'mypy', 'pyright', 'flake8', 'black'].flatMap((tool) => {
    const lists = ({ text }: { text: string }) => new RegExp(`"${tool}(?![\\w-])`).test(text);
    if ([{ text: byDefault }, ...included].some(lists)) return [];
    return others.find((holder) => lists(holder) && /^[\w.-]+$/.test(holder.name)) ?? [];
  });
  return [...new Set(wanted)].map(({ option, name }) => ` ${option} ${name}`).join('');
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
