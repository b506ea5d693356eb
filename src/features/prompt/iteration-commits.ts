import { gist, paragraphs } from '../../formats/wording.ts';
import { type CommitRef, type Journal, warn } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { commitSubject } from '../build/subject.ts';
import type { AutoCommit } from './auto-commit.ts';
import type { LoopOptions } from './options.ts';

const MARKED = /^[\s>#*_`-]*COMMIT_MSG[*_]*:[\s*_`]*(?!<type>)([^\s*_`].{0,200})/m;

/** Decides when `--commit` commits, after each iteration or once at the end, and with what message. */
export class IterationCommits {
  readonly #autoCommit: AutoCommit;
  readonly #journal: Journal;
  readonly #when: NonNullable<LoopOptions['commit']>['when'];
  /** The messages of the iterations that wait for the commit at the end. */
  readonly #messages = new Set<string>();
  #hasLastPassed = false;

  constructor(autoCommit: AutoCommit, { when }: NonNullable<LoopOptions['commit']>) {
    this.#autoCommit = autoCommit;
    this.#journal = autoCommit.journal;
    this.#when = when;
  }

  beginIteration(): void {
    this.#hasLastPassed = false;
  }

  /** Runs the checks on an iteration's work, and commits it if that is due now. */
  async checkAndCommit(message: string, signal: AbortSignal): Promise<Failure | null> {
    if (this.#when === 'per-iteration') return this.#autoCommit.commit(message, signal);
    const red = await this.#autoCommit.check(signal);
    this.#hasLastPassed = !red && !signal.aborted;
    if (this.#hasLastPassed) this.#messages.add(message);
    return red;
  }

  /** Returns how the run ends if the commit is refused. */
  async commitAtEnd(newCommits: () => Promise<CommitRef[]>, signal: AbortSignal): Promise<Stop | null> {
    const messages = [...this.#messages];
    const subject = messages.pop();
    if (subject === undefined || !(await this.#autoCommit.hasWork())) return null;
    const body = messages.map((message) => `- ${message}`).join('\n');
    const refusal = signal.aborted ? null : await this.#autoCommit.commit(paragraphs(subject, body), signal);
    for (const commit of await newCommits()) this.#journal.record({ type: 'committed', commit });
    // If the last iteration failed its checks, the run's ending says so already.
    const isKnownRed = refusal?.fault === 'check' && !this.#hasLastPassed;
    if (refusal && !isKnownRed && !signal.aborted)
      return stop('needs-person', `Nothing is committed: ${refusal.summary}`, 'The work is in the tree.');
    const why = signal.aborted ? 'the run was cut short' : 'the checks fail';
    if (refusal || (signal.aborted && (await this.#autoCommit.hasWork())))
      warn(this.#journal, `Nothing is committed, as ${why}. The work is in the tree.`);
    return null;
  }
}

/** The agent's first `COMMIT_MSG:` line, else its last conventional-commit line, else the template filled in. */
export function commitMessage(said: string, template: string, values: { iteration: number; sessionName: string }) {
  const marked = MARKED.exec(said);
  const isWrapped = marked && /[*_`]\s*$|^\s*[*_`]+COMMIT_MSG: /.test(marked[0].slice(0, -(marked[1]?.length ?? 0)));
  if (marked?.[1]) return gist(isWrapped ? marked[1].replace(/[*_`]+\s*$/, '') : marked[1], 100);
  const filled = template.replace(/\{(iteration|sessionName)\}/g, (_, name: keyof typeof values) => `${values[name]}`);
  const own = commitSubject(said, '-');
  return own === '-' ? filled : own;
}
