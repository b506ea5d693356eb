import { parsePlan, type Task } from '../../plan/parse.ts';

const EMPTY = '# Checklist\n\n';
const SELF_CHECK = /\?[*_]*$|^I(?:'ve| have| am| did| \w+ed)\b/;
const EACH_TIME =
  /\bself[- ]?(?:check|review|audit)|\b(?:each|every|per) (?:iteration|loop|commit|run)\b|\bbefore (?:you |each |every )?(?:commit|finish|exit|stop|end|claim|mark)/i;

/** Updates the checklist to match the prompt's boxes. It keeps ticks, and the boxes that the agent added. */
export function checklistFor(prompt: string, earlierPrompt: string, checklist: string | null): string {
  const text = checklist ?? EMPTY;
  const [wanted, listed] = [workIn(prompt).tasks, parsePlan(text).tasks];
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
  const { tasks, criteria } = workIn(prompt);
  return tasks.length + criteria > 0;
}

/** A prompt may have boxes that the agent is to go through in every iteration. Ticking those finishes nothing. */
function workIn(prompt: string): { tasks: Task[]; criteria: number } {
  const { tasks, layout } = parsePlan(prompt);
  const labelAbove = (line: number) =>
    layout.lines.findLast(({ kind }, at) => at < line && (kind === 'text' || kind === 'heading'))?.text ?? '';
  const isWork = (title: string, line: number) => !SELF_CHECK.test(title) && !EACH_TIME.test(labelAbove(line));
  const asides = layout.boxes.filter(({ role, mark }) => role === 'aside' && mark !== 'ticked');
  return {
    tasks: tasks.filter(({ title, line }) => isWork(title, line - 1)),
    criteria: asides.filter(({ title, line }) => isWork(title, line)).length,
  };
}

export function isAllTicked(text: string): boolean {
  if (!/\[x\]/i.test(text) || /\[ \]/.test(text)) return false;
  const { tasks } = parsePlan(text);
  return tasks.length > 0 && tasks.every(({ state }) => state === 'done');
}

function titlesOf(tasks: readonly Task[]): Set<string> {
  return new Set(tasks.map(({ title }) => title));
}
