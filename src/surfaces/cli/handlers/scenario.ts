import { browse } from '../../../features/scenario/browse.ts';
import { serve } from '../../../features/scenario/serve.ts';
import { say } from '../../terminal/say.ts';
import { type CommandContext, type Handler, here } from '../context.ts';

const scenarioSession = ({ trapSignals }: CommandContext) => ({
  ...here(),
  signal: trapSignals(),
  view: { say, show() {} },
});

export const serveCommand: Handler = (context) =>
  serve(
    scenarioSession(context),
    context.flags,
    context.args.flatMap((words) => words ?? []),
  );

export const browseCommand: Handler = (context) => {
  // The script may leave a timer or a connection open.
  context.exitWhenDone();
  return browse(scenarioSession(context), context.flags, context.args[0] ?? '');
};
