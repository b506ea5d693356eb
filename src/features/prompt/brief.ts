import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LAYOUT } from '../../formats/layout.ts';
import { paragraphs } from '../../formats/wording.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import { RALPH_MEMORIES } from '../../run/memory/store.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import type { PromptJob } from './job.ts';
import type { SessionFolder } from './session-folder.ts';
import { ROLE } from './workflow.ts';

const COMMITS_FOR_YOU =
  'Your work is committed for you. End your answer with a line that describes it:\nCOMMIT_MSG: <type>(<scope>): <what changed>';

/** The user's prompt comes first, and is all there is unless a feature that they chose needs the agent's help. */
export function iterationRequest(
  { prompt, options }: PromptJob,
  { setup, run, readOnly }: FolderWorkspace,
  turn: { iteration: number; outputs: ReadonlyMap<string, string>; folder: SessionFolder | null },
): AgentRequest {
  return {
    role: ROLE,
    access: { kind: 'project', readOnly },
    permissionMode: options.permissionMode,
    prompt: paragraphs(
      prompt.filled(turn.outputs, turn.iteration, options.rules.iterations),
      turn.folder?.instructions(prompt.body),
      [LAYOUT.memories, RALPH_MEMORIES].some((path) => existsSync(join(setup.root, path))) &&
        run.lessons.section(prompt.body),
      options.commit && COMMITS_FOR_YOU,
    ),
  };
}
