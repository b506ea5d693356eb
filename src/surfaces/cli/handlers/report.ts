import { UserError } from '../../../errors.ts';
import { iterationsMarkdown, iterationsReport } from '../../../features/report/iterations.ts';
import { reportMarkdown } from '../../../features/report/markdown.ts';
import { overviewMarkdown, readOverview } from '../../../features/report/overview.ts';
import { publishRun } from '../../../features/report/pull-request/publish.ts';
import { isIterationRun, reportOn, runToReport } from '../../../features/report/report.ts';
import { reportWithWork } from '../../../features/report/review/queue.ts';
import { say, sayJson } from '../../terminal/say.ts';
import { type Handler, here } from '../context.ts';
import { sessionOf } from './session.ts';

export const reportCommand: Handler = async (context) => {
  const { flags } = context;
  const [name] = context.args;
  if (flags.pr) {
    // This is read before the session traps signals, so that Ctrl+C can still end it.
    const report = await reportWithWork(here(flags), name);
    return say('result', await publishRun(sessionOf(context), report));
  }
  if (flags.all && name !== undefined)
    throw new UserError('--all sums up every run.', `Leave out "${name}", or --all.`);
  const print = <Data>(data: Data, render: (data: Data) => string) =>
    flags.json ? sayJson(data) : say('result', render(data).trimEnd());
  if (flags.all) return print(readOverview(here(flags)), overviewMarkdown);
  const run = runToReport(here(flags), name);
  if (isIterationRun(run)) print(iterationsReport(run), iterationsMarkdown);
  else print(await reportOn(run, here(flags)), reportMarkdown);
};
