import { parseRecord } from '../../formats/json.ts';
import { addCase, type OutputReader, type TestReport } from './report.ts';

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

export const GO_EVENT = /^\{"(?:Time|Action|ImportPath)":/;
const OUTCOMES = { pass: 'passed', fail: 'failed', skip: 'skipped' } as const;

function eventOf(line: string): GoEvent | null {
  return GO_EVENT.test(line) ? parseRecord(line) : null;
}

/** What a line of `go test -json` would have been as text, or `null` if it has no text. Other lines are left alone. */
export function asGoText(line: string): string | null {
  const event = eventOf(line);
  return event ? (event.Output?.trimEnd() ?? null) : line;
}

/** Reads the events of `go test -json`. */
export class GoReader implements OutputReader {
  readonly #report: TestReport = { cases: [], complete: true };
  readonly #running = new Set<string>();
  readonly #packagesWithFailures = new Set<string>();
  #seen = false;

  read(line: string): void {
    const event = eventOf(line);
    if (!event) {
      // Before Go 1.24, a package that does not build is reported as plain text.
      if (/^FAIL\s.*\[\w+ failed\]/.test(line)) this.#report.complete = false;
      return;
    }
    this.#seen = true;
    const { Action, Package = '', Test, Output = '' } = event;
    const key = `${Package} ${Test ?? ''}`;
    if (!Action || Action === 'build-fail' || /^(?:panic|fatal error): /.test(Output)) this.#report.complete = false;
    if (Action === 'start' || Action === 'run') this.#running.add(key);
    if (Action !== 'pass' && Action !== 'fail' && Action !== 'skip') return;
    this.#running.delete(key);
    if (Test) addCase(this.#report, [Package, Test], OUTCOMES[Action]);
    if (Action !== 'fail') return;
    if (Test) this.#packagesWithFailures.add(Package);
    else if (!this.#packagesWithFailures.has(Package)) this.#report.complete = false;
  }

  reports(): TestReport[] {
    return this.#seen ? [{ ...this.#report, complete: this.#report.complete && this.#running.size === 0 }] : [];
  }
}
