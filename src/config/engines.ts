// The schema of the `engines` setting, and the check that other settings name a known engine.

import * as z from 'zod/mini';
import { messageOf } from '../errors.ts';
import { parseTemplate } from '../formats/command-template/template.ts';
import { model, oneOf, strictObject, text, trueOrFalse } from './values.ts';

export const SHIPPED_ENGINES = ['claude', 'opencode', 'codex', 'cursor'];

const NAME = 'a name made of letters, digits, - and _';
export const engineName = z.string(NAME).check(z.trim(), z.toLowerCase(), z.regex(/^[a-z\d][\w-]*$/, NAME));

const commandLine = text('a command line').check((context) => {
  try {
    parseTemplate(context.value);
  } catch (error) {
    const message = `a command line that can be filled in, but ${messageOf(error)}`;
    context.issues.push({ code: 'custom', message, input: context.value });
  }
});

const engineObject = strictObject({
  template: commandLine,
  shell: z.optional(trueOrFalse),
  model: z.optional(model),
  output: z.optional(oneOf(['text', 'claude', 'codex', 'opencode'])),
  writable: z.optional(z.array(text('the path of a folder'), 'a list of paths, such as ["~/.my-agent"]')),
});

const asObject = (entry: string | z.output<typeof engineObject>): z.output<typeof engineObject> =>
  typeof entry === 'string' ? { template: entry } : entry;

export const engineDefinitions = z.pipe(
  z.record(engineName, z.union([commandLine, engineObject], 'a command line, or an object with "template"'), {
    error: ({ code }) => (code === 'invalid_key' ? `under ${NAME}` : 'an object from names to command lines'),
  }),
  z.transform((given) => Object.entries(given).map(([name, entry]) => ({ name, ...asObject(entry) }))),
);

interface EngineMentions {
  engine?: string;
  reviewEngine?: string;
  fallback?: { engine?: string }[];
}

export function engineNames(defined: readonly { name: string }[] = []): string[] {
  return [...new Set([...SHIPPED_ENGINES, ...defined.map(({ name }) => name)])];
}

/** The first place where these settings name an engine that is not among `names`. */
export function unknownEngine({ engine, reviewEngine, fallback = [] }: EngineMentions, names: readonly string[]) {
  const mentions = [
    { path: ['engine'], name: engine },
    { path: ['reviewEngine'], name: reviewEngine },
    ...fallback.map((to, at) => ({ path: ['fallback', at, 'engine'], name: to.engine })),
  ];
  const unknown = mentions.find(({ name }) => name !== undefined && !names.includes(name));
  return unknown && { ...unknown, advice: `It must be one of ${names.join(', ')}. Define others under "engines".` };
}
