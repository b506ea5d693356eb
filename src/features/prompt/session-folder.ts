import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RalphlikeConfig } from '../../config/ralphlike.ts';
import type { Setup } from '../../config/setup.ts';
import { messageOf, UserError } from '../../errors.ts';
import { duration } from '../../formats/phrasing.ts';
import { fenced, gist, paragraphs } from '../../formats/wording.ts';
import type { CommitRef } from '../../kernel/events.ts';
import type { Stop } from '../../kernel/stop.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { checklistFor, hasBoxes, isAllTicked } from './checklist.ts';
import type { AttemptResult } from './stop-rules.ts';

export const SESSIONS = '.ralph';

export interface EndedAttempt {
  iteration: number;
  attempt: number;
  result: AttemptResult;
  /** The agent's last message. */
  said: string;
  tookMs: number;
}

/** `.ralph/<name>/`, laid out as ralphlike has it. */
export class SessionFolder {
  readonly path: string;
  readonly #name: string;
  readonly #redact: Setup['redact'];
  readonly #config: RalphlikeConfig | null;

  constructor({ root, redact }: Setup, name: string, config: RalphlikeConfig | null) {
    this.#name = name;
    this.path = join(root, SESSIONS, name);
    this.#redact = redact;
    this.#config = config;
  }

  /**
   * Creates the session, or continues it with its ticks and its log. Returns whether it is finished already: the prompt
   * is that of its last run, and agents have ticked off the checklist.
   */
  open(prompt: string, heading: string): boolean {
    try {
      // An agent that commits for itself would otherwise commit the folder too.
      writeWhole(join(this.path, '.gitignore'), '*\n');
    } catch (error) {
      throw new UserError(`The session folder cannot be made: ${messageOf(error)}`, 'Fix that, or pass --no-session.');
    }
    const [copy, now] = [join(this.path, 'prompt.md'), this.#redact(prompt)];
    const earlier = readIfPresent(copy) ?? '';
    writeWhole(this.#checklist, checklistFor(now, earlier, readIfPresent(this.#checklist)));

    writeWhole(copy, now);
    this.#log(`# ${heading}, from ${new Date().toISOString()}`);
    // If the prompt's own boxes are all ticked, they describe earlier work, and its text may ask for more.
    return now === earlier && this.isTickedOff(prompt) && !isAllTicked(now);
  }

  /** What the agent is told. */
  instructions(prompt: string): string | null {
    if (!this.#isTaskList(prompt)) return null;
    return `# Your checklist

Progress is kept in ${SESSIONS}/${this.#name}/checklist.md. If it has no tasks yet, list there those that the work above needs, as "- [ ] task" lines. Do the first open task and no other, then tick its box.`;
  }

  isTickedOff(prompt: string): boolean {
    return isAllTicked(readIfPresent(this.#checklist) ?? '') && this.#isTaskList(prompt);
  }

  record(
    { iteration, attempt, result, said, tookMs }: EndedAttempt,
    commits: CommitRef[],
    message: string | null,
  ): void {
    const title = `Iteration ${iteration}${attempt > 1 ? `, attempt ${attempt}` : ''}`;
    const outcome = result.kind === 'passed' ? 'finished' : `failed: ${result.reason}`;
    const facts = `${new Date().toISOString()}, ${duration(tookMs)}, ${outcome}`;
    const verbosity = this.#config?.session?.progressVerbosity;
    if (verbosity === 'minimal') return this.#log(`- ${title}: ${facts}`);
    const lines = [
      facts,
      ...(message ? [`Message: ${message}`] : []),
      ...commits.map(({ id, subject }) => `Commit ${id.slice(0, 7)}: ${subject}`),
    ];
    const answer = said && (verbosity === 'full' ? fenced(said) : `> ${gist(said, 300)}`);
    this.#log(paragraphs(`## ${title}`, lines.map((line) => `- ${line}`).join('\n'), answer));
  }

  close({ message }: Stop): void {
    this.#log(`Ended ${new Date().toISOString()}: ${message}`);
  }

  /** Under an rl.config.json every prompt is a task list, as it is in ralphlike. */
  #isTaskList(prompt: string): boolean {
    return this.#config !== null || hasBoxes(prompt);
  }

  get #checklist(): string {
    return join(this.path, 'checklist.md');
  }

  #log(text: string): void {
    // An agent's `git clean` may have deleted the folder.
    mkdirSync(this.path, { recursive: true });
    appendFileSync(join(this.path, 'progress.md'), `${this.#redact(text)}\n\n`);
  }
}
