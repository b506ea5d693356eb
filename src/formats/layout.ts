/** Where vralphy's files are, from the project's folder. */
export const LAYOUT = {
  plan: 'IMPLEMENTATION_PLAN.md',
  specs: 'specs',
  home: '.vralphy',
  guide: '.vralphy/AGENTS.md',
  prompts: '.vralphy/prompts',
  config: '.vralphy/config.json',
  legacyConfig: 'vralphy.config.json',
  acceptedFailures: '.vralphy/accepted-failures.json',
  memories: '.vralphy/memories.md',
  draft: '.vralphy/draft',
  exams: '.vralphy/exams',
  fixPlan: '.vralphy/draft/fix.md',
} as const;

/** The plan of a `vralphy fix` is named for its text, as in `fix:3fa9c1`. */
export const FIX_PLAN_NAME = /^fix:[0-9a-f]{6}$/;

/** What `build` commits before it starts. */
export const OWN_PATHS = [LAYOUT.specs, LAYOUT.plan, LAYOUT.home, LAYOUT.legacyConfig];

/** What no builder may change. */
export const PROTECTED_PATHS = [
  LAYOUT.specs,
  LAYOUT.prompts,
  LAYOUT.config,
  LAYOUT.legacyConfig,
  LAYOUT.acceptedFailures,
  LAYOUT.exams,
];

export function isWithin(path: string, places: readonly string[]): boolean {
  return places.some((place) => path === place || path.startsWith(`${place}/`));
}

/** The paths that a task's `spec:` line may mean, likeliest first. */
export function specSpellings(cited: string): string[] {
  // Kiro's spec of a bug fix has this name in place of the usual one.
  const bugFix = cited.endsWith('/requirements.md') ? [cited.replace(/requirements\.md$/, 'bugfix.md')] : [];
  return [cited, ...bugFix, `${LAYOUT.specs}/${cited}`, `${LAYOUT.specs}/${cited}.md`, `${cited}.md`];
}
