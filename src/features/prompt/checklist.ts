import { parsePlan, type Task } from '../../plan/parse.ts';

const EMPTY = '# Checklist\n\n';

/** Updates the checklist to match the prompt's boxes. It keeps ticks, and the boxes that the agent added. */
export function checklistFor(prompt: string, earlierPrompt: string, checklist: string | null): string {
  const text = checklist ?? EMPTY;
  const [wanted, listed] = [parsePlan(prompt).tasks, parsePlan(text).tasks];
  const gone = titlesOf(parsePlan(earlierPrompt).tasks);
  for (const { title } of wanted) gone.delete(title);
  // A finished list from another prompt would end the run at once, so it is cleared.
  const isFinished = listed.every(({ title, state }) => state === 'done' || gone.has(title));
  if (wanted.length === 0 && prompt !== earlierPrompt && isFinished) return EMPTY;

  const lines = text.split('\n');
  for (const { title, line, source } of listed.toReversed())
    if (gone.has(title)) lines.splice(line - 1, source.split('\n').length);
  const known = titlesOf(listed);
  const boxes = wanted
    .filter(({ title }) => !known.has(title))
    .map(({ title, state }) => `- [${state === 'done' ? 'x' : ' '}] ${title}\n`);
  return lines.join('\n').replace(/[^\n]$/, '$&\n') + boxes.join('');
}

/** Acceptance criteria count too, since the agent then lists the tasks that they need. Boxes in code blocks do not. */
export function hasBoxes(prompt: string): boolean {
  const { tasks, passedOver } = parsePlan(prompt);
  return tasks.length + passedOver.length > 0;
}

export function isAllTicked(text: string): boolean {
  if (!/\[x\]/i.test(text) || /\[ \]/.test(text)) return false;
  const { tasks } = parsePlan(text);
  return tasks.length > 0 && tasks.every(({ state }) => state === 'done');
}

function titlesOf(tasks: readonly Task[]): Set<string> {
  return new Set(tasks.map(({ title }) => title));
}
