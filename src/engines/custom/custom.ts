import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { messageOf, UserError } from '../../errors.ts';
import type { EngineDefinition } from '../../formats/command-template/definition.ts';
import { parseTemplate, type Template, withProgram } from '../../formats/command-template/template.ts';
import { withHome } from '../../system/command.ts';
import type { Call, Engine, Invocation } from '../engine.ts';
import { locate } from '../query.ts';
import { ENGINES } from '../registry.ts';
import { ADAPT_COMMAND } from './as-written.ts';
import { PlainDecoder, plainEngine } from './plain.ts';

/** The prompt goes on stdin unless the template has a place for it. `root` is the project in the user's checkout. */
export function customEngine(
  { name, template: line, shell, model, output, writable = [] }: EngineDefinition,
  root?: string,
): Engine {
  const template = templateOf(name, line, shell);
  const program = root && template.program.includes('/') ? resolve(root, template.program) : template.program;
  // A worktree lacks a program that is not committed, or that lies beside the project.
  const templateFor = (call: Call) =>
    program === template.program || locate(template.program, call)
      ? template
      : templateOf(name, withProgram(line, template.program, program), shell);
  const plain = plainEngine(name, program);
  const [known, outputFormat] = [knownAs(template.program), ENGINES.find((engine) => engine.name === output)];
  return {
    ...plain,
    note: `runs ${line}`,
    ...(known && { install: known.install, login: known.login }),
    ...(outputFormat && {
      decoder: () => outputFormat.decoder(),
      reportsCost: outputFormat.reportsCost,
      hidesTokens: false,
    }),
    stateFolders: (env) => [...(known ?? plain).stateFolders(env), ...writable.map((path) => withHome(path, env))],
    async resolveModels(choice, context) {
      const planningModel = choice.planningModel ?? model;
      const models = await plain.resolveModels({ ...choice, planningModel }, context);
      if (template.uses('model') || planningModel === undefined) return models;
      const warning = `The command of ${name} has no {model}, so "${planningModel}" is not passed on.`;
      return { ...models, planning: null, warnings: [warning] };
    },
    supports: (feature) => feature.kind === 'extraArgs' && template.takesExtraArgs,
    invocation: (call, prompt) => filledIn(templateFor(call), call, prompt),
  };
}

/** A command that is run as it is written, with the prompt on stdin. A known engine's decoder is still used. */
export function engineForCommand([program, ...written]: readonly string[]): Engine {
  if (!program) throw new UserError('The agent command is empty.', 'Name a program, as in: claude -p');
  const plain = plainEngine(basename(program), program);
  const known = knownAs(program);
  const adapt = known && ADAPT_COMMAND[known.name];
  if (!known || !adapt) {
    return {
      ...plain,
      // A failure to start cannot be told from any other failure, so the agent is assumed to have acted.
      decoder: () => new PlainDecoder({ acted: true }),
      supports: (feature) => feature.kind === 'extraArgs',
      invocation: ({ extraArgs = [] }, prompt) => ({ args: [...written, ...extraArgs], env: {}, input: prompt }),
    };
  }
  return {
    ...known,
    program,
    grantsFoldersOnly: true,
    ignoresAccess: true,
    prepare: undefined,
    absentSession: undefined,
    tryOwnSandbox: undefined,
    mcpServers: undefined,
    resolveModels: (choice, context) => (choice.planningModel ? known : plain).resolveModels(choice, context),
    supports: (feature) => feature.kind !== 'permissionMode' && known.supports(feature),
    invocation: (call, prompt) => ({ ...adapt(written, call), input: prompt }),
  };
}

function knownAs(program: string): Engine | undefined {
  return ENGINES.find((engine) => engine.program === basename(program));
}

function templateOf(name: string, line: string, shell: boolean | undefined): Template {
  try {
    return parseTemplate(line, shell);
  } catch (error) {
    throw new UserError(
      `The command of the engine "${name}" cannot be used: ${messageOf(error)}.`,
      'Write a command line such as: my-agent --model {model} --file {promptFile}',
    );
  }
}

function filledIn(template: Template, { models, cwd, env, extraArgs = [] }: Call, brief: string): Invocation {
  const isOnStdin = !template.uses('prompt') && !template.uses('promptFile');
  // As an argument, a prompt that starts with a dash would be read as a flag. No argument can hold a NUL.
  const prompt = (brief.startsWith('-') ? `\n${brief}` : brief).replaceAll('\0', '');
  const promptFile = join(tmpdir(), `vralphy-prompt-${randomUUID()}.md`);
  const { planning: model, executor: executorModel, effort } = models;
  const values = { prompt, promptFile, model, executorModel, effort, cwd, role: env.VRALPHY_ROLE ?? null };
  const [program, ...args] = template.fill(values, extraArgs);
  return {
    program,
    args,
    env: { PWD: cwd },
    input: isOnStdin ? brief : null,
    ...(template.uses('promptFile') && { promptFile: { path: promptFile, text: prompt } }),
  };
}
