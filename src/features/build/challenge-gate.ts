import { hash } from 'node:crypto';
import type { TestPlace } from '../../checks/challenge/challenge.ts';
import { runCheck } from '../../checks/run-check.ts';
import type { Surroundings } from '../../checks/verifier.ts';
import { linesOnlyIn } from '../../formats/text.ts';
import type { ChallengeResult, Change, FileDiff, Finding } from '../../kernel/check.ts';
import { INTERRUPTED } from '../../kernel/stop.ts';
import type { Gate } from '../../landing/landing.ts';
import type { NamedTask } from '../../plan/parse.ts';
import { withReplacedFiles } from '../../workspace/replace-files.ts';
import { examinedSpecOf } from '../exam/repairs.ts';
import type { Worker } from './ports.ts';

/** Without the work a test may wait for ever, so it gets only this many times as long as the checks took. */
const TIMEOUT_FACTOR = 10;
const SHORTEST_TIMEOUT_MS = 60_000;

/** The challenge of one attempt's work. Its gate never objects: the reviewer decides on what it finds. */
export class TaskChallenge {
  readonly #worker: Worker;
  readonly #task: NamedTask;
  readonly #surroundings: Surroundings;
  #last: { work: string; result: ChallengeResult } | null = null;

  constructor(worker: Worker, task: NamedTask, surroundings: Surroundings = (run) => run({})) {
    this.#surroundings = surroundings;
    this.#worker = worker;
    this.#task = task;
  }

  get isTested(): boolean {
    return this.#last?.result.verdict === 'tested';
  }

  get findings(): Finding[] {
    const result = this.#last?.result;
    return result?.verdict === 'hollow' ? [{ path: '', text: result.why }] : [];
  }

  readonly gate: Gate = async (change, signal) => {
    const { workspace, verifier } = this.#worker;
    const { root, redact } = workspace.setup;
    const diffs = await workspace.readChanges(change.files);
    const work = digestOf(diffs);
    if (work === this.#last?.work) return null;

    const startedAt = performance.now();
    const { challenge } = await import('../../checks/challenge/challenge.ts');
    const found = await challenge({
      diffs,
      root,
      // A scenario is the examiner's test, and is tried without the work by the exam itself.
      ownChecks: examinedSpecOf(this.#task) ? [] : this.#task.checks,
      projectChecks: [
        ...verifier.checks.commands,
        ...verifier.checks.addedBy(change.files, root).map(({ run }) => run),
      ],
      place: workspace.isVralphys ? this.#place(change, signal) : null,
    });
    if (signal.aborted) return INTERRUPTED;
    const result = { ...found, why: redact(found.why) };
    this.#last = { work, result };
    const durationMs = Math.round(performance.now() - startedAt);
    workspace.journal.record({ type: 'challenged', taskId: this.#task.id, ...result, durationMs });
    return null;
  };

  #place({ taskId }: Change, signal: AbortSignal): TestPlace {
    const { workspace, verifier } = this.#worker;
    const { checks } = verifier;
    const { root: cwd, redact } = workspace.setup;
    const limitMs = Math.ceil(Math.max(SHORTEST_TIMEOUT_MS, TIMEOUT_FACTOR * verifier.measuredMs));
    return {
      withFiles: (texts, work) => withReplacedFiles(workspace, texts, work),
      run: (command, onLine) => {
        // These may be the tests of any check.
        const exclusive = checks.current.some((one) => one.exclusive) || undefined;
        const check = { ...checks.own(command), timeoutMs: limitMs, exclusive };
        const needsFixedPort = [check, ...checks.current].some((one) => checks.needsFixedPort(one));
        return checks.inTurn(check, { signal }, async () => {
          const wrap = (await workspace.confiner()) ?? ((unconfined) => unconfined);
          const logFile = workspace.logFile('challenge');
          workspace.journal.record({ type: 'check-started', name: 'the challenge', log: logFile });
          const env = { ...workspace.env('build', taskId), ...(needsFixedPort && { PORT: workspace.setup.env.PORT }) };
          const options = { cwd, logFile, redact, signal, wrap, readTests: false, onLine };
          return this.#surroundings((variables) => runCheck(check, { ...options, env: { ...env, ...variables } }));
        });
      },
    };
  }
}

/** The same for the same work on another commit, as after a move in the queue. */
function digestOf(diffs: readonly FileDiff[]): string {
  const edits = diffs.map(({ path, before, after }) => [path, linesOnlyIn(after, before), linesOnlyIn(before, after)]);
  return hash('sha1', JSON.stringify(edits));
}
