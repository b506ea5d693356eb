import { quote } from 'shlex';
import type { Folder, Stack } from '../folder.ts';

const SOLUTION = /\.slnx?$/;
const PROJECT = /\.(?:cs|fs|vb)proj$/;
const TEST_PROJECT = /Microsoft\.NET\.Test\.Sdk|IsTestProject>true|xunit|nunit|mstest|tunit/i;

export function dotnetStack(folder: Folder): Stack | null {
  // Of several solutions, the one with the shortest name is usually the whole, and the others are samples or variants.
  const solutions = folder.names.filter((name) => SOLUTION.test(name)).sort((a, b) => a.length - b.length);
  const entries = [...solutions, ...folder.names.filter((name) => PROJECT.test(name))];
  const [entry] = entries;
  if (entry === undefined) return null;
  const members = folder.read(entry).match(/[^"]+\.(?:cs|fs|vb)proj(?=")/g) ?? [];
  const projects = solutions.length > 0 ? members.map((path) => path.replaceAll('\\', '/')) : [entry];
  const hasTests = projects.some(
    (path) => /(?:Tests?|Specs?)\.\w+$/.test(path) || TEST_PROJECT.test(folder.read(path)),
  );
  // With more than one such file in a folder, dotnet has to be told which.
  const target = entries.length > 1 ? ` ${quote(entry)}` : '';
  return {
    toolchain: 'dotnet',
    label: '.NET',
    checks: [
      hasTests ? { kind: 'test', run: `dotnet test${target}` } : { kind: 'build', run: `dotnet build${target}` },
    ],
    // Both commands restore the packages that they need.
    setup: [],
    tools: /\bdotnet\b/,
    coversSubfolders: solutions.length > 0,
  };
}
