import { UserError } from '../../errors.ts';
import type { Journal } from '../../kernel/events.ts';
import { addField } from '../../plan/edit.ts';
import type { Checkpoint } from '../../workspace/checkpoint.ts';
import { prepareEdit, type TaskEdit } from '../tasks/changes.ts';
import type { Backlog } from './backlog.ts';
import type { Scheduler } from './scheduler.ts';

/** The user's edits to the plan, made by the build that holds it. */
export class LiveEdits {
  readonly #journal: Journal;
  readonly #checkpoint: Checkpoint;
  readonly #backlog: Backlog;
  readonly #scheduler: Scheduler;
  #isAccepting = false;

  constructor(
    { journal, checkpoint }: { journal: Journal; checkpoint: Checkpoint },
    backlog: Backlog,
    scheduler: Scheduler,
  ) {
    this.#journal = journal;
    this.#checkpoint = checkpoint;
    this.#backlog = backlog;
    this.#scheduler = scheduler;
  }

  /** Before and after `work`, an edit waits for the run to end and is then made by the command that sent it. */
  acceptDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#isAccepting = true;
    return work().finally(() => {
      this.#isAccepting = false;
    });
  }

  /** Returns what to tell the user, or `null` if edits are not being accepted. */
  apply(edit: TaskEdit): string | null {
    if (!this.#isAccepting) return null;
    const { taskIds, apply, message } = prepareEdit(edit, this.#backlog.plan, this.#backlog.ids);
    const [taskId] = taskIds;
    if (taskId === undefined) return message;
    if (this.#scheduler.isInProgress(taskId)) {
      throw new UserError(
        `An agent is working on ${taskId} right now.`,
        'Tell it something with vralphy steer, or wait for the attempt to end.',
      );
    }
    this.#backlog.editAsUser(taskIds, apply);
    if (edit.verb === 'retry') this.#checkpoint.resetAttempts(taskId, edit.parkedRef, this.#backlog.plan);
    for (const id of taskIds)
      this.#journal.record({ type: 'edited', taskId: id, verb: edit.verb === 'import' ? 'add' : edit.verb });
    this.#scheduler.wakeIdle();
    return message;
  }

  /** Writes an agent's question and its answer under the task, where a later attempt finds them. */
  keepAnswer(id: string, question: string, answer: string): void {
    if (!this.#backlog.plan.tasks.some((task) => task.id === id)) return;
    this.#backlog.editAsUser([id], (plan) => addField(addField(plan, id, 'question', question), id, 'answer', answer));
  }
}
