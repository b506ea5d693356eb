import { listed } from '../../formats/wording.ts';
import { type Failure, failure } from '../../kernel/ports.ts';

export function conflictIn(files: readonly string[]): Failure {
  return failure(
    `conflicts with work that has landed since, in ${listed(files)}`,
    `Your work was moved onto the newest commit. These files now hold conflict markers, or were deleted on one side:
${listed(files, 50)}
Resolve each so that both the landed work and your task hold, and remove the markers. No git command is needed.`,
    'conflict',
  );
}
