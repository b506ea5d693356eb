// The one engine call of an exam. What it writes is stored as a draft until it has landed, so that neither a kill nor
// a limit makes the user pay for it twice.

import { hash } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryOf } from '../../config/project.ts';
import { bestEffort } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { plainText } from '../../formats/text.ts';
import { gist, listed } from '../../formats/wording.ts';
import type { EvidenceStore } from '../../journal/evidence.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { EnginePool } from '../../kernel/engine-pool.ts';
import { warn } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { EXAM_FILE, examFolderOf, parseExam, RECORD_FILE, recordText } from '../../plan/exam.ts';
import { agentOf } from '../../run/agents/agent.ts';
import type { EngineList } from '../../run/agents/engines.ts';
import type { Run } from '../../run/run.ts';
import { readStored, writeWhole } from '../../system/files.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import { withExamCheckout } from './checkout.ts';
import type { DueExam } from './due.ts';
import { keepPictures, withScenarioEnvironment } from './environment.ts';
import { type ExamFiles, readExamFiles } from './files.ts';

const MOST_CALLS = 2;
const COMMAND_TIMEOUT_MS = 10 * 60_000;

interface Draft {
  key: string;
  files: ExamFiles;
  isFinished: boolean;
}

export interface Assignment {
  due: DueExam;
  brief: string;
  worktree: Worktree;
  commit: string;
  /** The folder of the project that holds the earlier exam. */
  usersRoot: string;
}

/** The request without what differs from call to call. */
export function examRequest(prompt: string, workspace: Checkout): AgentRequest {
  const exams = join(workspace.setup.root, LAYOUT.exams);
  const readOnly = workspace.readOnly.filter((path) => path !== exams);
  return { role: 'exam', prompt, worker: workspace.worker, access: { kind: 'project', readOnly } };
}

export class Examiner {
  readonly #run: Run;
  readonly #store: EvidenceStore;
  readonly #pool: EnginePool;
  /** Where each worker's examiner is at work. */
  readonly #worktrees = new Map<number | undefined, Worktree>();

  constructor(run: Run, store: EvidenceStore, engines: EngineList, meter: Meter) {
    this.#run = run;
    this.#store = store;
    this.#pool = run.createPool(engines, meter, (engine) => ({
      label: engine.label,
      run: (request, remaining, signal) => {
        const worktree = this.#worktrees.get(request.worker);
        if (!worktree) throw new Error('An examiner was called without a worktree.');
        const verifier = { commandTimeoutMs: COMMAND_TIMEOUT_MS };
        return run.control.duringCall(() => agentOf(engine, worktree, { verifier }).run(request, remaining, signal));
      },
    }));
  }

  async write(
    assignment: Assignment,
    signal: AbortSignal,
  ): Promise<{ kind: 'written'; files: ExamFiles } | Failure | Stop> {
    const { due, worktree, usersRoot } = assignment;
    const { spec, key } = due;
    const stored = bestEffort(() => readStored<Draft>(this.#draftFile(spec)));
    const draft = stored?.key === key ? stored : { key, files: readExamFiles(usersRoot, spec), isFinished: false };
    if (draft.isFinished) return { kind: 'written', files: draft.files };
    const limit = this.#pool.meter.limitReached();
    if (limit) return limit;

    worktree.journal.record({ type: 'exam-started', spec, criteria: due.criteria });
    const { [RECORD_FILE]: _record, ...earlier } = draft.files;
    const { files, pictures, ending } = await this.#call(assignment, earlier, signal);
    if (ending) {
      this.#save(spec, { key, files, isFinished: false });
      return ending;
    }
    const usable = this.#usable(files, assignment);
    this.#store.setNotes(spec, usable ? { pictures } : { ...this.#store.notesOn(spec), unanswered: key });
    if (!usable) {
      this.forget(spec);
      return failure(`its examiner wrote no scenario in ${examFolderOf(spec)}/${EXAM_FILE}`);
    }
    this.#save(spec, { key, files: usable, isFinished: true });
    return { kind: 'written', files: usable };
  }

  /** Call this once the exam has landed. */
  forget(spec: string): void {
    rmSync(this.#draftFile(spec), { force: true });
  }

  #call({ due: { spec }, brief, worktree, commit, usersRoot }: Assignment, earlier: ExamFiles, signal: AbortSignal) {
    const { root } = worktree.setup;
    const folder = join(root, examFolderOf(spec));
    this.#worktrees.set(worktree.worker, worktree);
    return withExamCheckout(worktree, commit, { spec, files: earlier, usersRoot }, (clean) =>
      withScenarioEnvironment(worktree, spec, async (variables, output) => {
        // These two lead to what the builders wrote.
        const extraEnv = { ...variables, VRALPHY_PLAN_FILE: undefined, VRALPHY_JOURNAL: undefined };
        mkdirSync(folder, { recursive: true });
        const ending = await clean.withoutHistory(() =>
          this.#ask({ ...examRequest(brief, worktree), extraEnv }, signal),
        );
        return { files: readExamFiles(root, spec), pictures: keepPictures(worktree, [output, folder]), ending };
      }),
    );
  }

  /** `null` once an examiner has finished. One that crashes is followed by another, which finds its files. */
  async #ask(request: AgentRequest, signal: AbortSignal): Promise<Failure | Stop | null> {
    for (let calls = 1; ; calls++) {
      const reply = await this.#pool.ask(request, signal);
      if (reply.kind === 'stop') return reply;
      const cause = reply.result.failure;
      if (!cause) return null;
      if (calls === MOST_CALLS) return failure(`its examiner did not finish: ${gist(cause.message, 200)}`);
    }
  }

  /** The files as they are to land, or `null` if they examine nothing that was asked for. */
  #usable(written: ExamFiles, { due, worktree }: Assignment): ExamFiles | null {
    const { root, redact } = worktree.setup;
    // A path into this worktree would run its code, wherever the scenario is run from.
    const portable = Object.entries(written).map(([path, text]) => [path, redact(text).replaceAll(root, '.')] as const);
    const files = Object.fromEntries(portable);
    const text = plainText(files[EXAM_FILE] ?? '');
    const { items, unreadable } = parseExam(text, due.criteria);
    const isAmong = (ids: DueExam['criteria'], id: string | null) => ids.includes(null) || ids.includes(id);
    const needed = due.earlierText === null ? due.added : due.criteria;
    if (!items.some(({ criterion }) => isAmong(needed, criterion))) return null;

    const kept = new Set(items.filter(({ criterion }) => isAmong(due.criteria, criterion)).map(({ line }) => line));
    const leftOut = new Set([...unreadable, ...items.map(({ line }) => line).filter((line) => !kept.has(line))]);
    const lines = text.split('\n');
    for (const line of unreadable)
      warn(
        worktree.journal,
        `Left a line with no command out of the exam of ${due.spec}: ${gist(lines[line - 1] ?? '', 120)}`,
      );
    const passedOver = needed.filter((id) => id !== null && !items.some(({ criterion }) => criterion === id));
    if (passedOver.length > 0)
      warn(worktree.journal, `The examiner of ${due.spec} wrote nothing for ${listed(passedOver.map(String))}.`);
    return {
      ...files,
      [EXAM_FILE]: lines.filter((_, at) => !leftOut.has(at + 1)).join('\n'),
      [RECORD_FILE]: recordText(due.spec, due),
    };
  }

  #save(spec: string, draft: Draft): void {
    writeWhole(this.#draftFile(spec), JSON.stringify(draft));
  }

  #draftFile(spec: string): string {
    return join(repositoryOf(this.#run.setup).stateDir, 'exam-drafts', `${hash('sha1', spec)}.json`);
  }
}
