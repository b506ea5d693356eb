import { join } from 'node:path';
import { usesBot } from '../../config/bot-settings.ts';
import { specReader } from '../../config/specs.ts';
import { LAYOUT } from '../../formats/layout.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { Underway } from '../../kernel/checkpoint.ts';
import type { NamedTask } from '../../plan/parse.ts';
import type { EngineList } from '../../run/agents/engines.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { loadSurroundings } from '../../run/briefing/surroundings.ts';
import type { Checking } from '../../workspace/checks.ts';
import type { Site } from '../../workspace/site.ts';
import { buildBrief } from './brief.ts';

export type RequestMaker = (task: NamedTask, earlier: Underway | null, at: Site) => AgentRequest;

export function buildRequests(site: Site, engines: EngineList, { checks, accepted }: Checking): RequestMaker {
  const { setup, run } = site;
  const prompt = loadPrompt(setup.root, 'build', run);
  const surroundings = loadSurroundings(setup, engines);
  const readSpec = specReader(setup);
  return (task, earlier, at) => ({
    role: 'build',
    taskId: task.id,
    worker: at.worker,
    economy: setup.settings.economy && !earlier?.attempts,
    access: { kind: 'project', readOnly: [...at.readOnly, join(at.setup.root, LAYOUT.memories)] },
    prompt: buildBrief({
      ...surroundings(task.source),
      prompt: prompt({ taskId: task.id, taskTitle: task.title }),
      task,
      earlier,
      lessons: run.lessons.section(task.source),
      isParallel: setup.settings.parallel > 1,
      mayAsk: usesBot(setup),
      readSpec,
      checks: checks.commands,
      acceptedFailures: accepted.names,
    }),
  });
}
