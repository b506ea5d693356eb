import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RalphlikeConfig } from '../../config/ralphlike.ts';
import type { Setup } from '../../config/setup.ts';
import { messageOf, UserError } from '../../errors.ts';
import { duration } from '../../formats/phrasing.ts';
import { fenced, gist, paragraphs } from '../../formats/wording.ts';
import type { Stop } from '../../kernel/stop.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { checklistFor, hasBoxes, isAllTicked } from './checklist.ts';
import type { EndedTurn } from './workflow.ts';

export const SESSIONS = '.ralph';

/** `.ralph/<name>/`, laid out as ralphlike has it. */
export class SessionFolder {
  readonly name: string;
  readonly path: string;
  /** It was opened with the prompt of its last run, and with a checklist that the agents had ticked off. */
  wasFinished = false;
  readonly #redact: Setup['redact'];
  readonly #config: RalphlikeConfig | null;

  constructor({ root, redact }: Setup, name: string, config: RalphlikeConfig | null) {
    this.name = name;
    this.path = join(root, SESSIONS, name);
    this.#redact = redact;
    this.#config = config;
  }

  /** A session that exists goes on, with its ticks and its log. */
  open(prompt: string, heading: string): void {
    try {
      // An agent that commits for itself would take the folder along.
      writeWhole(join(this.path, '.gitignore'), '*\n');
    } catch (error) {
      throw new UserError(`The session folder cannot be made: ${messageOf(error)}`, 'Mend that, or pass --no-session.');
    }
    const [copy, now] = [join(this.path, 'prompt.md'), this.#redact(prompt)];
    const earlier = readIfPresent(copy) ?? '';
    writeWhole(this.#checklist, checklistFor(now, earlier, readIfPresent(this.#checklist)));
    // A prompt whose own boxes are all ticked tells of earlier work, and may ask for more in prose.
    this.wasFinished = now === earlier && this.isTickedOff(prompt) && !isAllTicked(now);
    writeWhole(copy, now);
    this.#log(`# ${heading}, from ${new Date().toISOString()}`);
  }

  /** What the agent is told. */
  instructions(prompt: string): string | null {
    if (!this.#isTaskList(prompt)) return null;
    return `# Your checklist

Progress is kept in ${SESSIONS}/${this.name}/checklist.md. If it has no tasks yet, list there those that the work above needs, as "- [ ] task" lines. Do the first open task and no other, then tick its box.`;
  }

  isTickedOff(prompt: string): boolean {
    return isAllTicked(readIfPresent(this.#checklist) ?? '') && this.#isTaskList(prompt);
  }

  record({ iteration, attempt, verdict, said, tookMs, commits }: EndedTurn, message: string | null): void {
    const title = `Iteration ${iteration}${attempt > 1 ? `, attempt ${attempt}` : ''}`;
    const outcome = verdict.kind === 'passed' ? 'finished' : `failed: ${verdict.reason}`;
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

  /** Under an rl.config.json every prompt is one, as it is in ralphlike. */
  #isTaskList(prompt: string): boolean {
    return this.#config !== null || hasBoxes(prompt);
  }

  get #checklist(): string {
    return join(this.path, 'checklist.md');
  }

  #log(text: string): void {
    // An agent's `git clean` takes the folder with it.
    mkdirSync(this.path, { recursive: true });
    appendFileSync(join(this.path, 'progress.md'), `${this.#redact(text)}\n\n`);
  }
}
