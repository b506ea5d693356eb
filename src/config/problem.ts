import type * as z from 'zod/mini';

type Issue = z.core.$ZodIssue;
export type Path = (string | number)[];

/** Where a value may take several forms, picks the problem of the form that has the value's type. */
function innermost(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const meant = issue.errors.find(([first]) => first?.code !== 'invalid_type' || first.path.length > 0);
  const inner = meant && firstOf(meant);
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

/** An unknown key goes first: it is often the misspelling that explains a missing one. */
function firstOf(issues: Issue[]): Issue | undefined {
  const first = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  return first && innermost(first);
}

/** The one thing to tell the user about a config that did not validate, and where it is. */
export function problemIn(issues: Issue[]): { path: Path; isUnknownKey: boolean; advice: string } {
  const issue = firstOf(issues);
  const path = (issue?.path ?? []).filter((step) => typeof step !== 'symbol');
  return issue?.code === 'unrecognized_keys'
    ? { path: [...path, ...issue.keys.slice(0, 1)], isUnknownKey: true, advice: issue.message }
    : { path, isUnknownKey: false, advice: `It must be ${issue?.message}.` };
}
