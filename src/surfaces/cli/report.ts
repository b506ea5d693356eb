import { freeRunToReport, iterationsMarkdown, iterationsReport } from '../../app/report/iterations.ts';
import { reportMarkdown } from '../../app/report/markdown.ts';
import { overviewMarkdown, readOverview } from '../../app/report/overview.ts';
import { findReport } from '../../app/report/report.ts';
import { UserError } from '../../errors.ts';
import { say, sayJson } from '../terminal/say.ts';
import { type Handler, here } from './define.ts';

export const reportCommand: Handler = async (invoked) => {
  const { flags } = invoked;
  const [run] = invoked.args;
  if (flags.pr) return (await import('./pull-request.ts')).pullRequestCommand(invoked);
  if (flags.all && run !== undefined) throw new UserError('--all sums up every run.', `Leave out "${run}", or --all.`);
  const print = <Data>(data: Data, render: (data: Data) => string) =>
    flags.json ? sayJson(data) : say('result', render(data).trimEnd());
  const free = flags.all ? undefined : freeRunToReport(here(), run);
  if (flags.all) print(readOverview(here()), overviewMarkdown);
  else if (free) print(iterationsReport(free), iterationsMarkdown);
  else print(await findReport(here(), run), reportMarkdown);
};
