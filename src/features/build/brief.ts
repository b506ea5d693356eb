import { join } from 'node:path';
import type { Verifier } from '../../checks/verifier.ts';
import { usesBot } from '../../config/bot.ts';
import { listSpecs, type SpecReader, specReader } from '../../config/specs.ts';
import { LAYOUT, specSpellings } from '../../formats/layout.ts';
import { clip } from '../../formats/text.ts';
import { fenced, listed, paragraphs } from '../../formats/wording.ts';
import { isRefusedMessage } from '../../git/hook-output.ts';
import type { TaskProgress } from '../../journal/checkpoint.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import { contextOf, type TaskContext } from '../../plan/context.ts';
import type { Work } from '../../plan/groups.ts';
import type { Plan, Task } from '../../plan/parse.ts';
import { specExcerpt } from '../../plan/spec.ts';
import type { EngineList } from '../../run/agents/engines.ts';
import {
  extensionsSection,
  guideSection,
  loadProjectContext,
  type ProjectContext,
} from '../../run/briefing/project-context.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import type { Run } from '../../run/run.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { examinedSpecOf, isRepair } from '../exam/repairs.ts';
import { isLastResort, lastAttemptSection } from './last-attempt.ts';
import { type ListSections, listSections } from './list-brief.ts';
import { specOverview } from './spec-overview.ts';

const SPEC_CHARS = 8000;
const MOST_SPECS_QUOTED = 4;
const FAILURE_CHARS = 4500;
const CONTEXT_CHARS = 3000;
const RULES_CHARS = 240;
const SLOW_SUITE_MS = 60_000;

interface BuildBrief extends ProjectContext {
  task: Task & Pick<Work, 'members'>;
  /** For a task of a tool's list. It takes the place of the specs. */
  fromList?: ListSections | null;
  context?: TaskContext;
  isFix?: boolean;
  /** The file that has the task's box. */
  planFile?: string;
  checks: readonly string[];
  acceptedFailures: readonly string[];
  isParallel: boolean;
  /** How long the checks take. */
  suiteMs?: number;
  /** Some check cannot run in two workers at once. */
  hasExclusiveCheck?: boolean;
  /** The owner can be reached. */
  mayAsk?: boolean;
  /** The section with what earlier agents learned. */
  lessons: string;
  /** The paths of all the project's specs. */
  specs: readonly string[];
  readSpec: SpecReader;
  /** What the user's git hooks have said of messages that they refused. */
  messageRules?: readonly string[];
  earlier: Pick<TaskProgress, 'attempts' | 'lastFailure' | 'work' | 'rejections' | 'setAside'> | null;
}

const UNWATCHED = 'Nobody is watching, and nobody can answer you.';
const WITHIN_REACH =
  'Nobody is watching, but for a decision that only the owner can make, `vralphy ask "question"` reaches their phone and prints any answer that comes within 5 minutes.';

const howToClaim = (planFile: string, reach: string) => `# How your work is taken

You have one task, given whole at the end. You need \`${planFile}\` only to mark it there, so do not read all of that file. ${reach} Finish in one of two ways:

- **Done:** change the task's \`[ ]\` to \`[x]\`. That tick is the only claim that counts. vralphy then runs the checks itself, and commits your work only if they pass. End your last message with a commit subject on a line of its own, such as \`feat(auth): lock accounts after five failures\`.
- **Cannot be done:** leave the box open, and add an indented \`- blocked: <what is in the way>\` under the task. If it takes a decision that is the owner's to make, add \`- question: <the question, the options, and your advice>\` instead. An honest stop is a good result; a pass got by skipping, deleting or weakening a test or check is not, and is looked for.

Before you tick, run what you built as its user would: the command, a request, the page, an import. Tests do not show that the parts work together. Stop every server and watcher that you started.

If you tick, but could not check something or are unsure that it meets the spec, indent a \`- doubt: <what, and why>\` under the task. The owner sees every doubt, but may miss your last message. A doubt costs you nothing, but excuses no part of the task. Remove one only if you resolved it.

You may add indented notes under any task, and new \`- [ ] title\` tasks without an id. Do not tick or remove other tasks, or edit a \`check:\`, \`spec:\` or \`after:\` line; if one is wrong, ask a question. Do not edit \`${LAYOUT.specs}/\`, or anything in \`${LAYOUT.home}/\` but the guide. Do not commit, push, stash, reset or switch branches.`;

const SIDE_BY_SIDE =
  "Other agents are building other tasks in other worktrees, and your work will be merged with theirs. Stay in this folder, and change no more than the task needs: no reformatting, renaming or moving of what it does not concern. `$PORT` is yours alone: serve on it and call it, since a server on any other port may be another agent's, which you must not use or stop. For a database or temporary file of your own, `$VRALPHY_WORKER` is your number. What you commit must also work without the two.";

const LEAVE_THE_SUITE =
  "so do not run them in full, whatever is said above. Run only your task's tests: vralphy runs the rest.";

const FROM_EXAM =
  "This task's check was written from the spec, by an examiner who has not seen the code. Fix the product for every case that the spec covers, not only for those in the check, and add a test of your own. You can read and run the check, but not change it.";
const FROM_BROKEN_CHECK =
  'This check passed when its task landed, and later work has broken it. Fix the cause, and keep that later work.';
const ONE_FIX =
  'This task is all that the owner asked for, so change nothing else, and write no guide. Add a regression test that fails without your change, beside the tests that the project has. If no test can show the change, say why in a `doubt:`.';
const TICK_THE_STEPS =
  'The boxes in it are the steps of this one task. Do them all, and tick them all. Skip a step that says to commit, and tick that too.';
const ONLY_THE_MESSAGE =
  'The work passed its checks. Tick the task again, and end with a subject that the hook accepts, or with a whole message in a code block.';
const HOW_TO_DISPUTE =
  'If the check demands what the spec does not say, or has a bug of its own, leave the box open and add `- dispute: <why>` under the task. A reviewer then judges it by the words of the spec.';

/** Gives the request, with the brief, for an attempt at a task. */
export type RequestMaker = (task: Work, plan: Plan, earlier: TaskProgress | null, workspace: Workspace) => AgentRequest;

/** Called once for a build. It loads the prompt and the skills, so that a mistake in them is found before anything is spent. */
export function buildRequests(run: Run, engines: EngineList, verifier: Verifier): RequestMaker {
  const { checks, accepted } = verifier;
  const { setup } = run;
  const prompt = loadPrompt(setup.root, 'build', run);
  const projectContext = loadProjectContext(setup, engines);
  const specs = listSpecs(setup.root);
  const readSpec = specReader(setup);
  return (task, plan, earlier, workspace) => ({
    role: 'build',
    taskId: task.id,
    worker: workspace.worker,
    economy: setup.settings.economy && !earlier?.attempts,
    isLastResort: earlier !== null && isLastResort(earlier),
    access: { kind: 'project', readOnly: [...workspace.readOnly, join(workspace.setup.root, LAYOUT.memories)] },
    prompt: buildBrief({
      ...projectContext(task.source),
      prompt: prompt({ taskId: task.id, taskTitle: task.title, planFile: setup.planSource.path }),
      planFile: setup.planSource.path,
      isFix: setup.planSource.kind === 'fix',
      task,
      fromList: listSections(task, plan, setup.root, readSpec),
      context: plan.list ? undefined : contextOf(plan, task),
      earlier,
      lessons: run.lessons.section(task.source),
      isParallel: setup.settings.parallel > 1,
      suiteMs: verifier.suiteMs,
      hasExclusiveCheck: checks.current.some((check) => checks.isExclusive(check)),
      mayAsk: usesBot(setup),
      messageRules: run.commitRules.forMessages,
      specs,
      readSpec,
      checks: checks.commands,
      acceptedFailures: accepted.names,
    }),
  });
}

/** What is the same for every task comes first, so that an engine can cache it. */
export function buildBrief(brief: BuildBrief): string {
  const { task, checks, acceptedFailures, fromList, planFile = LAYOUT.plan } = brief;
  const { line, section } = task.members?.[0] ?? task;
  return paragraphs(
    brief.prompt,
    howToClaim(planFile, brief.mayAsk ? WITHIN_REACH : UNWATCHED),
    brief.isParallel && SIDE_BY_SIDE,
    guideSection(brief),
    '# The checks',
    checks.length > 0
      ? `These must pass, and so must the task's own \`check:\` if it has one:\n${fenced(checks.join('\n'))}`
      : "The project has none yet. The task's own `check:`, if it has one, must pass.",
    adviceOnChecks(brief),
    acceptedFailures.length > 0 &&
      `The owner has accepted that these tests fail, so you need not fix them:\n${fenced(clip(listed(acceptedFailures, 20), 800))}`,
    extensionsSection(brief),
    brief.lessons,
    messageRulesSection(brief),
    fromList?.background ?? backgroundOf(brief),
    task.members ? `# Your tasks: ${task.members.map(({ id }) => id).join(', ')}` : `# Your task: ${task.id}`,
    fromList?.instructions,
    brief.isFix && ONE_FIX,
    brief.context?.isTickedBySteps && TICK_THE_STEPS,
    `Line ${line} of \`${planFile}\`${section ? `, in the section ${JSON.stringify(section)}` : ''}:\n${fenced(task.source)}`,
    isRepair(task) && `${examinedSpecOf(task) ? FROM_EXAM : FROM_BROKEN_CHECK} ${HOW_TO_DISPUTE}`,
    task.answers.length > 0 && 'The `answer:` is from the owner. Follow it.',
    brief.earlier && lastAttemptSection(brief.earlier),
    brief.earlier && earlierWork(brief.earlier),
  );
}

function backgroundOf(brief: BuildBrief): string {
  const { text = '', specs = [] } = brief.context ?? {};
  const task = brief.task.specs.length > 0 ? brief.task : { ...brief.task, specs };
  return paragraphs(
    specSections(task, brief.readSpec),
    uncitedSpecs({ ...brief, task }),
    text && `# What the plan says around the task\n\n${fenced(clip(text, CONTEXT_CHARS))}`,
  );
}

function adviceOnChecks({ suiteMs = 0, isParallel, hasExclusiveCheck }: BuildBrief): string | false {
  if (suiteMs >= SLOW_SUITE_MS) return `They are slow, ${LEAVE_THE_SUITE}`;
  return isParallel && hasExclusiveCheck === true && `They fail when two workers run them at once, ${LEAVE_THE_SUITE}`;
}

export function specSections(task: Task, readSpec: SpecReader): string {
  const paths = [...new Set(task.specs.map(({ path }) => path))];
  const quoted = paths.slice(0, MOST_SPECS_QUOTED);
  const sections = quoted.map((path) => {
    const text = readSpec(path);
    if (text === null) return `The task cites ${JSON.stringify(path)}, which is not a spec in this project.`;
    const criteria = task.specs.filter((spec) => spec.path === path).flatMap((spec) => spec.criteria);
    return `From \`${path}\`:\n${fenced(specExcerpt(text, criteria, Math.floor(SPEC_CHARS / quoted.length)))}`;
  });
  return sections.length > 0 ? paragraphs('# The spec', ...sections) : '';
}

function messageRulesSection({ messageRules = [] }: BuildBrief): string {
  if (messageRules.length === 0) return '';
  return `Your commit subject must pass a git hook, which has said:\n${fenced(clip(messageRules.join('\n'), RULES_CHARS))}`;
}

function uncitedSpecs({ task, specs, readSpec }: BuildBrief): string {
  const cited = task.specs.filter(({ path }) => readSpec(path) !== null);
  if (cited.some(({ criteria }) => criteria.length > 0)) return '';
  const quoted = new Set(cited.slice(0, MOST_SPECS_QUOTED).flatMap(({ path }) => specSpellings(path)));
  const others = specs.filter((path) => !quoted.has(path)).map((path) => ({ path, text: readSpec(path) ?? '' }));
  return specOverview(others, task.source, quoted.size > 0 ? SPEC_CHARS / 2 : SPEC_CHARS);
}

function earlierWork({ attempts, lastFailure, work }: NonNullable<BuildBrief['earlier']>): string {
  const files = Object.keys(work);
  const heading = attempts > 0 ? `# Attempt ${attempts} was rejected` : '# Where things stand';
  return paragraphs(
    (lastFailure !== null || files.length > 0) && heading,
    lastFailure && fenced(clip(paragraphs(lastFailure.summary, lastFailure.detail), FAILURE_CHARS)),
    isRefusedMessage(lastFailure) && ONLY_THE_MESSAGE,
    files.length > 0 &&
      `Earlier work on this task is still in the tree, uncommitted. Read it and go on from there:\n${fenced(clip(listed(files, 20), 800))}`,
  );
}
