import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { listSpecs } from '../../config/specs.ts';
import { readUserText, requireUserText } from '../../config/user-text.ts';
import { EXIT, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { counted, listed } from '../../formats/wording.ts';
import { criteriaOf } from '../../plan/spec.ts';
import { shellLine } from '../../run/agents/agent.ts';
import { mainEngine, preflightEngines, type ResolvedEngine, resolveMainEngine } from '../../run/agents/engines.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { runInteractive } from '../../system/terminal.ts';
import { findProgram } from '../../system/which.ts';
import { interviewRules, specDraftBrief } from './briefs.ts';
import { type DocumentRequest, describeDocumentCall, singleCallEnv, writeDocument } from './write-document.ts';

const LONGEST_NAME = 80;

interface SpecRequest {
  topic: string;
  path: string;
  prompt: string;
  exists: boolean;
}

/** Writes or refines one spec: in an interview, or from the notes in a file. */
export async function spec(session: Session, options: { topic?: string; from?: string }): Promise<void> {
  const setup = loadSetup(session);
  const { root, dialogue, flags } = setup;
  if (options.from === undefined) requireInterview(setup);
  const topic = options.topic ?? (await dialogue?.ask('What is the spec about? A word or two:'));
  if (topic === undefined) throw new UserError('The spec needs a topic.', 'Name one, as in: vralphy spec auth');
  const path = specPath(root, topic);
  const notes = options.from === undefined ? null : readNotes(resolve(setup.cwd, options.from), options.from);
  const before = readUserText(join(root, path), path, 'spec');
  const job = { topic, path, prompt: loadPrompt(root, 'spec')({ topic, specFile: path }), exists: before !== null };
  const resolved = await resolveMainEngine(setup);
  await preflightEngines([resolved], setup);

  await (notes === null ? interview(job, resolved, setup) : draft(job, notes, resolved, setup));
  if (!flags.dryRun && !setup.signal.aborted) reportResult(setup, path, before);
}

function requireInterview(setup: Setup): void {
  interactiveOf(mainEngine(setup));
  if (setup.dialogue || setup.flags.dryRun) return;
  throw new UserError(
    'The interview needs a terminal.',
    'Run it in one, or draft from notes: vralphy spec <topic> --from FILE',
  );
}

function interactiveOf(engine: ResolvedEngine['engine']) {
  if (engine.interactive) return engine.interactive.bind(engine);
  throw new UserError(
    `${engine.name} has no terminal interface that vralphy can drive.`,
    'Draft from notes with --from FILE, or pass another --engine.',
  );
}

async function interview(
  { topic, path, prompt, exists }: SpecRequest,
  { engine, models }: ResolvedEngine,
  setup: Setup,
): Promise<void> {
  const cwd = setup.root;
  const env = singleCallEnv(setup, 'spec');
  const rules = setup.redact(interviewRules({ prompt, file: path, exists }));
  const opening = `Interview me about "${topic}", then ${exists ? 'refine' : 'write'} ${path}.`;
  const invocation = interactiveOf(engine)({ cwd, env, models, rules, opening, file: join(cwd, path) });
  if (setup.flags.dryRun) {
    return setup.view.say('result', setup.redact(`Would run, in ${cwd}:\n\n${shellLine(engine.program, invocation)}`));
  }
  mkdirSync(join(cwd, LAYOUT.specs), { recursive: true });
  const file = findProgram(engine.program, env) ?? engine.program;
  const exitCode = await runInteractive({ file, args: invocation.args, cwd, env: { ...env, ...invocation.env } });
  if (exitCode !== 0) setup.view.say('warning', `${engine.name} ended with exit code ${exitCode}.`);
}

async function draft(
  { path, prompt, exists }: SpecRequest,
  notes: string,
  resolved: ResolvedEngine,
  setup: Setup,
): Promise<void> {
  const brief = (file: string) => specDraftBrief({ prompt: prompt.replaceAll(path, file), file, exists }, notes);
  const document: DocumentRequest = { role: 'spec', path, brief };
  if (setup.flags.dryRun) return setup.view.say('result', await describeDocumentCall(document, resolved, setup));
  setup.view.say('note', `Asking ${resolved.label} to ${exists ? 'refine' : 'draft'} ${path}...`);
  const answer = await writeDocument(document, resolved, setup);
  if (setup.signal.aborted) return;
  if (typeof answer !== 'string') {
    throw new UserError(
      `${resolved.label}: ${answer.message}`,
      answer.fix ?? 'Nothing was changed. Try again.',
      EXIT.failed,
    );
  }
  if (answer.trim() !== '') writeWhole(join(setup.root, path), answer);
}

function reportResult({ root, view }: Setup, path: string, before: string | null): void {
  const after = readIfPresent(join(root, path));
  if (after === null && before !== null) writeWhole(join(root, path), before);
  if (after === null) throw new UserError(`No spec was written to ${path}.`, 'Run vralphy spec again.', EXIT.failed);
  const ids = criteriaOf(after).map(({ id }) => id);
  const verb = after === before ? 'Left unchanged:' : before === null ? 'Wrote' : 'Refined';
  view.say('result', `${verb} ${path}, with ${counted(ids.length, 'acceptance criterion', 'acceptance criteria')}.`);
  if (before !== null && after !== before) {
    // The earlier text is saved, since it may never have been committed.
    const earlier = join(mkdtempSync(join(tmpdir(), 'vralphy-spec-')), basename(path));
    writeWhole(earlier, before);
    view.say('note', `The earlier text is at ${earlier}`);
    const dropped = criteriaOf(before).flatMap(({ id }) => (ids.includes(id) ? [] : id));
    if (dropped.length > 0) view.say('warning', `These criteria are gone: ${listed(dropped)}.`);
  }
  if (ids.length === 0) view.say('warning', 'Tasks cannot cite it until it has lines such as "- AC1: ...".');
  view.say('result', 'Read it, then run: vralphy plan 3');
}

/** A spec that exists under this name in any letter case, or else a new file. */
function specPath(root: string, topic: string): string {
  const nameOf = (text: string) =>
    text
      .replace(/^(\.\/)?specs\/|\.md$/gi, '')
      .normalize('NFC')
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '');
  const name = nameOf(topic);
  if (name === '' || name.length > LONGEST_NAME) {
    throw new UserError(
      'The topic becomes a file name, and this one cannot.',
      'Use a word or two, as in: vralphy spec user-login',
    );
  }
  return listSpecs(root).find((path) => nameOf(path) === name) ?? `${LAYOUT.specs}/${name}.md`;
}

function readNotes(file: string, shown: string): string {
  const notes = requireUserText(file, shown, 'Give --from a text file with your notes.');
  if (notes.trim() === '') throw new UserError(`${shown} is empty.`, 'Write your notes in it first.');
  return notes;
}
