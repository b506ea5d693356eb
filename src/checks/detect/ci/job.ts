/** One script of a CI job. All of its text is the workflow's, and so is not trusted. */
export interface CiStep {
  run: string;
  /** Relative to the top of the repository. */
  folder: string;
  env: Record<string, string>;
  /** Why it cannot be a check, as a clause. */
  objection: string | null;
  /** What the job has provided by then and a checkout lacks, such as `a database`. Linters do without it. */
  needs: string | null;
}

/** A job with one set of its matrix's values. */
export interface CiJob {
  /** Relative to the top of the repository. */
  file: string;
  isForPullRequests: boolean;
  steps: CiStep[];
}

export function variablesOf(env: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (typeof value === 'object' ? [] : [[name, `${value as string}`]])),
  );
}
