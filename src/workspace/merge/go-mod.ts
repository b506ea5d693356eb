import type { Sides } from '../../git/conflicts.ts';

const REQUIRE = /^require[ \t]*(?:\(([^)]*)\)|(.+))\r?\n?/gm;

interface Requirement {
  version: string;
  isIndirect: boolean;
}

/** Merges by module. Of two versions the higher stays, as it would in Go's own choice. `null` if more than that differs. */
export function mergeGoMod(sides: Sides): string | null {
  const [base, landed, work] = [read(sides.base), read(sides.landed), read(sides.work)];
  const rest = base.rest === landed.rest ? work.rest : [base.rest, landed.rest].includes(work.rest) && landed.rest;
  if (rest === false || !landed.isPlain || !work.isPlain) return null;

  const lines: Record<'direct' | 'indirect', string[]> = { direct: [], indirect: [] };
  for (const name of [...new Set([...landed.modules.keys(), ...work.modules.keys()])].sort()) {
    const [before, ours, theirs] = [base, landed, work].map(({ modules }) => modules.get(name));
    const changed = [ours, theirs].filter((one) => JSON.stringify(one) !== JSON.stringify(before));
    const kept = (changed.length > 0 ? changed : [before]).filter((one) => one !== undefined);
    const version = kept
      .map((one) => one.version)
      .sort(byVersion)
      .at(-1);
    if (version === undefined) continue;
    if (kept.every(({ isIndirect }) => isIndirect)) lines.indirect.push(`${name} ${version} // indirect`);
    else lines.direct.push(`${name} ${version}`);
  }
  const blocks = Object.values(lines).flatMap((list) => {
    if (list.length < 2) return list.map((line) => `require ${line}`);
    return `require (\n${list.map((line) => `\t${line}\n`).join('')})`;
  });
  const later = rest.search(/\n\n(?:replace|exclude|retract|tool)\b/);
  const [head, tail] = later < 0 ? [rest, ''] : [rest.slice(0, later), rest.slice(later)];
  return `${[head, ...blocks].join('\n\n')}${tail}\n`;
}

/** `isPlain` is false if a requirement has a comment of the author's, which would be lost. */
function read(text: string): { modules: Map<string, Requirement>; rest: string; isPlain: boolean } {
  const lines = [...text.matchAll(REQUIRE)].flatMap(([, block, one]) => (block ?? one ?? '').split('\n'));
  const matches = lines
    .filter((line) => line.trim())
    .map((line) => /^(\S+) (v\S+)( \/\/ indirect)?$/.exec(line.trim()));
  const entries = matches.flatMap((match): [string, Requirement][] =>
    match ? [[match[1] ?? '', { version: match[2] ?? '', isIndirect: match[3] !== undefined }]] : [],
  );
  const rest = text
    .replace(REQUIRE, '')
    .replace(/(?:\r?\n){2,}/g, '\n\n')
    .trim();
  return { modules: new Map(entries), rest, isPlain: !matches.includes(null) };
}

/** A version with a suffix, such as `-rc.1`, comes before the same one without. */
function byVersion(one: string, other: string): number {
  const numbers = (version: string) => version.replace(/-.*/, '');
  const compare = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true });
  return (
    compare(numbers(one), numbers(other)) ||
    Number(other.includes('-')) - Number(one.includes('-')) ||
    compare(one, other)
  );
}
