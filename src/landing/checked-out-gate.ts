import { posix } from 'node:path';
import { listed, paragraphs } from '../formats/wording.ts';
import { rewriteAsCheckedOut } from '../git/checked-out-form.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { Gate } from './landing.ts';

/** In a worktree, the checks get each changed file as a clone would. If they then fail, the failure says which differed. */
export function withFilesAsCheckedOut(workspace: Checkout, checks: Gate): Gate {
  if (!workspace.isVralphys) return checks;
  return async (change, ...signals) => {
    const paths = change.files.flatMap(({ path, status }) =>
      status === 'deleted' ? [] : posix.join(workspace.paths.prefix, path),
    );
    const rewritten = await rewriteAsCheckedOut(workspace.git, paths);
    const objection = await checks(change, ...signals);
    if (objection?.kind !== 'failed' || rewritten.length === 0) return objection;
    const note = `These were rewritten as a fresh clone would have them: ${listed(rewritten, 12)}. git keeps no permission but "executable", and converts line ends unless .gitattributes gives the file "-text".`;
    return { ...objection, detail: paragraphs(note, objection.detail) };
  };
}
