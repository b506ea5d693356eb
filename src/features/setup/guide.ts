import { describeStack } from '../../checks/detect/index.ts';
import { setupForMachine } from '../../checks/detect/this-machine.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { compileTemplate } from '../../formats/template.ts';
import { plainText } from '../../formats/text.ts';
import { gist } from '../../formats/wording.ts';
import { mainEngine, missingEngine, preflightEngines, resolveMainEngine } from '../../run/agents/engines.ts';
import { shippedTemplate } from '../../run/briefing/prompts.ts';
import { guideBrief, MOST_GUIDE_LINES } from './briefs.ts';
import { type DocumentRequest, describeDocumentCall, writeDocument } from './write-document.ts';

/** Has an engine write the guide, and falls back to the template where none can. */
export async function composeGuide(
  setup: Setup,
  checks: readonly string[],
  options: { ai: boolean; approve: boolean },
): Promise<string> {
  const { root, view, dialogue } = setup;
  const installs = setupForMachine(root, setup.env);
  const bullets = (commands: readonly string[]) => commands.map((command) => `- \`${command}\``).join('\n');
  const render = compileTemplate(shippedTemplate('guide.md'), 'guide.md', ['stack', 'setup', 'checks']);
  const template = render({ stack: describeStack(root).join(', '), setup: bullets(installs), checks: bullets(checks) });
  const document: DocumentRequest = {
    role: 'init',
    path: LAYOUT.guide,
    brief: (file) => guideBrief({ file, checks, setup: installs }),
  };

  const written = options.ai ? await engineGuide(setup, document) : { whyNot: 'You passed --no-ai.' };
  if (setup.flags.dryRun || setup.signal.aborted) return template;
  if (typeof written !== 'string') {
    const again = `To have an engine write it, delete ${LAYOUT.guide} and run vralphy init again.`;
    view.say(options.ai ? 'warning' : 'note', `${written.whyNot} The guide comes from the template.\n${again}`);
  }
  const guide = typeof written === 'string' ? written : template;
  if (!options.approve) return guide;
  view.say('result', `\n${guide}`);
  if (await dialogue?.confirm('Save this guide?', true)) return guide;
  view.say('note', `The template is saved in its place. Edit ${LAYOUT.guide} as you like.`);
  return template;
}

async function engineGuide(setup: Setup, document: DocumentRequest): Promise<string | { whyNot: string }> {
  const missing = missingEngine(mainEngine(setup), setup);
  if (missing) return { whyNot: missing.message };
  const resolved = await resolveMainEngine(setup).catch((error: unknown) => {
    if (error instanceof UserError) return error;
    throw error;
  });
  if (resolved instanceof UserError) return { whyNot: `${resolved.message}\n${resolved.fix}` };
  await preflightEngines([resolved], setup);
  if (setup.flags.dryRun) {
    setup.view.say('result', `${await describeDocumentCall(document, resolved, setup)}\n`);
    return '';
  }
  setup.view.say('note', `Asking ${resolved.label} to study the project and write its guide...`);
  const answer = await writeDocument(document, resolved, setup);
  if (typeof answer !== 'string')
    return { whyNot: `${resolved.label} failed: ${gist(answer.message, 300)} ${answer.fix ?? ''}`.trim() };
  if (answer.trim() === '') return { whyNot: `${resolved.label} wrote no guide.` };

  const lines = plainText(answer).trim().split('\n');
  if (lines.length > MOST_GUIDE_LINES)
    setup.view.say('note', `Its guide had ${lines.length} lines, and is cut to ${MOST_GUIDE_LINES}.`);
  return `${withinLimit(lines).join('\n').trimEnd()}\n`;
}

/** Cuts the guide to its limit, without leaving a code block open. */
function withinLimit(lines: string[]): string[] {
  const kept = lines.slice(0, MOST_GUIDE_LINES);
  const fences = kept.flatMap((line, index) => (line.trimStart().startsWith('```') ? index : []));
  return kept.length < lines.length && fences.length % 2 === 1 ? kept.slice(0, fences.at(-1)) : kept;
}
