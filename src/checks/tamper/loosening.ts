import { groupBy } from '../../formats/group-by.ts';
import { coversPath } from './paths.ts';
import type { Setting } from './settings.ts';

// These patterns sort keys by what their values do to a check. `loosens` uses the first that matches.
const THRESHOLD = /threshold|fail.under|minimum|(?:^|\.)(?:lines|branches|functions|statements)$/i;
const STRICTNESS =
  /(?:^|\.)(?:strict\w*|no(?!Emit|ErrorTrunc|Lib|Resolve|de|rec|Warn)[A-Z]\w*|checkJs|alwaysStrict|exactOptional\w*|useUnknown\w*|disallow_\w+|warn_\w+|check[_-]\w+|xfail_strict|typeCheckingMode|report[A-Z]\w*|(?:linter|formatter|coverage)\.enabled|collectCoverage|forbid-?[oO]nly|failOn\w+|(?:doc|auto)?tests?|harness|recommended|run)$|(?:^|\.)(?:rules|lints|categories)\./;
const EXCLUSION =
  /ignor|exclu|skip(?!LibCheck|DefaultLib)|omit|disable|norecurse|suppress|(?:^|\.)allow(?:_|Unreach|Unused|Only)/i;
const SELECTION =
  /(?:^|\.)(?:include[sd]?|testMatch|testRegex|testpaths|testDir|roots|dir|spec|extension|files|(?:extend-)?select|extends|projects|(?:default-)?members|modules?\.module|enable|source|collectCoverageFrom|python_(?:files|classes|functions))$/;
const ALTERS_RUN =
  /(?:^|\.)(?:passWithNoTests|retry|retries|rerunFailingTestsCount|update|testNamePattern|f?grep\w*|invert|filter|shard|dry-?[rR]un|groups|(?:test)?[rR]unner|testResultsProcessor|global(?:Setup|Teardown)|setupFiles\w*|preload|noCheck|script-?[sS]hell|node-?[oO]ptions|if-present|yarnPath|rustc-wrapper)$|^alias\.(?:test|t|check|clippy)$|(?:configuration|properties)\.test$/;
const OPTIONS = /(?:^|\.)(?:addopts|rustflags)$/;

const OFF = /^(?:false|off|0|warn|warning|info|allow|none|basic)$/i;
const GENERATED =
  /(?:^|[/.^])(?:node_modules|dist|build|out|coverage|target|vendor|venv|next|nuxt|cache|git|tmp|generated|__pycache__|d\.ts|lock|log|md)(?:$|[/*$])|-lock\.|^(?:\*\*\/)?\.\w[\w-]*(?:\/\**)?$/;
const EVERY_TEST = /^(?:\.\/?|<rootDir>\/?)?(?:(?:src|lib|tests?|__tests__)\/?)?(?:\*\*\/(?:test_)?\*[^/]*)?$/;
const NARROWING_OPTION =
  /(?:^|\s)(?:-[kmpA]|--(?:deselect|ignore|co\b|collect-only|lf|last-failed|no-cov|reruns|cap-lints|runxfail|setup-(?:only|plan)))/;

export function isGenerated(pattern: string): boolean {
  return GENERATED.test(pattern);
}

/** The changes between two sets of settings that make a check easier to pass. */
export function loosenings(before: Setting[], after: Setting[]): string[] {
  const valuesOf = (settings: Setting[]) =>
    new Map(
      [...groupBy(settings, ({ key }) => key)].map(([key, group]) => [key, new Set(group.map(({ value }) => value))]),
    );
  const [old, now] = [valuesOf(before), valuesOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) => {
    const [was, is] = [old.get(key) ?? new Set<string>(), now.get(key) ?? new Set<string>()];
    const added = [...is].filter((value) => !was.has(value));
    const removed = [...was].filter((value) => !is.has(value));
    if (added.length + removed.length === 0 || !loosens(key, { added, removed, now: [...is], isNew: was.size === 0 }))
      return [];
    const list = (values: string[]) => values.slice(0, 3).join(', ').slice(0, 100);
    if (added.length === 0) return [`${key || 'the configuration'} lost ${list(removed)}`];
    return [
      removed.length > 0 ? `${key} went from ${list(removed)} to ${list(added)}` : `${key} gained ${list(added)}`,
    ];
  });
}

interface Change {
  added: string[];
  removed: string[];
  now: string[];
  isNew: boolean;
}

function loosens(key: string, { added, removed, now, isNew }: Change): boolean {
  const isOn = (value: string) => !OFF.test(value);
  if (THRESHOLD.test(key)) return removed.some((old) => !now.some((value) => Number(value) >= Number(old)));
  if (OPTIONS.test(key))
    return (
      added.some((value) => NARROWING_OPTION.test(value)) ||
      removed.some((old) => /error|strict|fail-under|-D/.test(old) && !now.some((value) => value.includes(old)))
    );
  if (ALTERS_RUN.test(key)) return added.some(isOn);
  if (STRICTNESS.test(key))
    return (
      added.some((value) => !isOn(value)) ||
      (now.length === 0 && removed.some((value) => /^(?:true|error|2|deny|forbid|strict)$/.test(value)))
    );
  if (EXCLUSION.test(key)) return added.some((value) => isOn(value) && !isGenerated(value));
  if (key === '')
    return (
      removed.some((value) => /recommended|strict/i.test(value)) &&
      !added.some((value) => /recommended|strict/i.test(value))
    );
  if (!SELECTION.test(key)) return false;
  if (added.some((value) => value.startsWith('!') && !isGenerated(value))) return true;
  if (isNew) return /test|spec|roots|python_|^include$/i.test(key) && !added.some((value) => EVERY_TEST.test(value));
  return removed.some(
    (old) => !old.startsWith('!') && !now.slice(0, 50).some((value) => value === 'ALL' || coversPath(value, old)),
  );
}
