import { gist } from '../../formats/wording.ts';
import { commitSubject } from '../build/subject.ts';

const MARKED = /^[\s>#*_`-]*COMMIT_MSG[*_]*:[\s*_`]*(?!<type>)([^\s*_`].{0,200})/m;

/** The agent's first `COMMIT_MSG:` line, else its last conventional-commit line, else the template filled in. */
export function commitMessage(said: string, template: string, values: { iteration: number; sessionName: string }) {
  const marked = MARKED.exec(said);
  const isWrapped = marked && /[*_`]\s*$|^\s*[*_`]+COMMIT_MSG: /.test(marked[0].slice(0, -(marked[1]?.length ?? 0)));
  if (marked?.[1]) return gist(isWrapped ? marked[1].replace(/[*_`]+\s*$/, '') : marked[1], 100);
  const filled = template.replace(/\{(iteration|sessionName)\}/g, (_, name: keyof typeof values) => `${values[name]}`);
  const own = commitSubject(said, '-');
  return own === '-' ? filled : own;
}
