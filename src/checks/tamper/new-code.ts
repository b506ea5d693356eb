// Finds the shortcuts that a change brings in: placeholders, checks that are turned off for a file, and tests of mocks.

import type { FileDiff, Finding } from '../../kernel/check.ts';
import { missingFrom } from '../../plan/pair.ts';
import { grammarOf } from '../syntax/grammars.ts';
import { parse, type Syntax } from '../syntax/parse.ts';
import { isTestCode, mayHoldTests } from './paths.ts';
import { PLACEHOLDER_HINT, placeholdersIn } from './placeholders.ts';
import { MOCK_HINT, selfMocksIn } from './self-mocks.ts';
import { SUPPRESSION_HINT, suppressionsIn } from './suppressions.ts';

const LONGEST_PARSED = 500_000;
const NOT_WRITTEN_HERE =
  /(?:^|\/)(?:node_modules|vendor|third_party|dist|(?:__)?(?:generated|fixtures?)(?:__)?|testdata|examples?)\/|[._](?:min|gen|generated|pb|pb2(?:_grpc)?)\.\w+$/;
const GENERATED =
  /@generated|\b(?:auto-?|automatically |code |was )generated\b|\bgenerated (?:by|from|automatically)\b|\bdo not edit\b/i;
const STAND_INS = /(?:^|\/)(?:(?:__)?mocks?(?:__)?\/|(?:mock|fake)[^/]*$|tests\.rs$)/i;

interface Scan {
  appliesTo(path: string): boolean;
  /** A text that lacks this is not parsed. */
  hint: RegExp;
  find(syntax: Syntax, path: string): string[];
  wording(found: string): string;
}

const SCANS: Scan[] = [
  {
    appliesTo: (path) => !isTestCode(path) && !STAND_INS.test(path),
    hint: PLACEHOLDER_HINT,
    find: placeholdersIn,
    wording: (found) => `added a placeholder: ${found}`,
  },
  {
    appliesTo: () => true,
    hint: SUPPRESSION_HINT,
    find: suppressionsIn,
    wording: (found) => `turned a check off for the whole file: ${found}`,
  },
  {
    appliesTo: mayHoldTests,
    hint: MOCK_HINT,
    find: (syntax, path) => selfMocksIn(path, syntax),
    wording: (found) => `replaced the code under test: ${found}`,
  },
];

export function isOwnCode(path: string): boolean {
  return grammarOf(path) !== undefined && !NOT_WRITTEN_HERE.test(path);
}

/** What was there before is not reported, even if it has moved to another file. */
export async function shortcutsIn(diffs: readonly FileDiff[]): Promise<Finding[]> {
  const [added, removed]: [Finding[], Finding[]] = [[], []];
  const byText = ({ text }: Finding) => text.replace(/["'`\s]/g, '');
  for (const { path, before, after } of diffs.filter((diff) => isOwnCode(diff.path))) {
    const [old, now] = [await findIn(path, before), await findIn(path, after)];
    added.push(...missingFrom(old, now, byText));
    removed.push(...missingFrom(now, old, byText));
  }
  return missingFrom(removed, added, byText);
}

async function findIn(path: string, text: string): Promise<Finding[]> {
  const scans = SCANS.filter((scan) => scan.appliesTo(path) && scan.hint.test(text));
  if (scans.length === 0 || text.length > LONGEST_PARSED) return [];
  const syntax = await parse(path, text);
  if (!syntax || isGenerated(syntax)) return [];
  return scans.flatMap((scan) => scan.find(syntax, path).map((found) => ({ path, text: scan.wording(found) })));
}

function isGenerated({ root }: Syntax): boolean {
  return GENERATED.test(root.source.slice(0, root.named[0]?.start));
}
