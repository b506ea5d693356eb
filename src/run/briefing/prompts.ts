import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../config/project.ts';
import { readUserText } from '../../config/user-text.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { compileTemplate } from '../../formats/template.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { packagePath } from '../../package-files.ts';
import { type Plan, parsePlan } from '../../plan/parse.ts';

const PATHS = { planFile: LAYOUT.plan, guideFile: LAYOUT.guide, specsDir: LAYOUT.specs };

/** The variables of each prompt, besides the paths above. */
const VARIABLES = {
  build: ['taskId', 'taskTitle'],
  exam: ['specFile', 'examDir'],
  plan: [],
  spec: ['topic', 'specFile'],
} as const;

type PromptName = keyof typeof VARIABLES;
export const PROMPT_NAMES = ['plan', 'build', 'exam', 'spec'] as const satisfies PromptName[];

type Prompt<Name extends PromptName> = (
  values: Record<(typeof VARIABLES)[Name][number], string> & { planFile?: string },
) => string;

export function promptPath(name: PromptName): string {
  return `${LAYOUT.prompts}/${name}.md`;
}

export function shippedTemplate(path: string): string {
  return readFileSync(packagePath(`templates/${path}`), 'utf8');
}

/** A new plan. Under any name but the usual one, only its first line shows that vralphy may edit it. */
export function emptyPlan({ planSource: { path } }: Project): Plan {
  const mark = path === LAYOUT.plan ? '' : '<!-- vralphy keeps its ids and notes in this file. -->\n\n';
  return parsePlan(mark + shippedTemplate('plan.md'), path);
}

/**
 * The user's prompt, or the shipped one. A mistake in it is an error at load time. It is read again for each use, and
 * a later mistake only causes a warning, so that a typo does not end an unattended run.
 */
export function loadPrompt<Name extends PromptName>(root: string, name: Name, journal?: Journal): Prompt<Name> {
  const read = () =>
    readUserText(join(root, promptPath(name)), promptPath(name)) ?? shippedTemplate(`prompts/${name}.md`);
  const compile = (text: string) =>
    compileTemplate(text, promptPath(name), [...Object.keys(PATHS), ...VARIABLES[name]]);
  let text = read();
  let render = compile(text);
  return (values) => {
    const earlier = text;
    try {
      text = read();
      if (text !== earlier) render = compile(text);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (journal) warn(journal, `${error.message} Its earlier text stays in use.`);
    }
    return render({ ...PATHS, ...values });
  };
}
