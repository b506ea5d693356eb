import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import type { Session } from '../../config/session.ts';
import { asUserError, messageOf } from '../../errors.ts';
import { readBrokenChecks } from '../../features/report/broken-checks.ts';
import { readOverview } from '../../features/report/overview.ts';
import { readPicture } from '../../features/report/pictures.ts';
import { readSpecTraces } from '../../features/report/trace.ts';
import { findRun, projectForRun } from '../../journal/find-runs.ts';
import { inert } from '../../system/inert.ts';
import { ACTION, perform } from './actions.ts';
import { LogPages } from './log-pages.ts';
import { diffAt, reviewedReport, taskRecord } from './queries.ts';
import { asJson, watch } from './updates.ts';

const LARGEST_BODY = 256 * 1024;
const RECONNECT_MS = 500;
const LARGEST_PICTURE_MB = 20;

const COUNT = z.coerce.number().int().nonnegative();
const LOG_QUERY = z.object({
  page: COUNT.optional(),
  find: z.string().optional(),
  hasEnded: z.stringbool().default(false),
});

/** The page's API. `?run=` names a run as `--run` does. Only logs and pictures in the runs' folders are served. */
export function api(session: Session) {
  const logs = new LogPages();
  const run = (c: Context) => findRun(session, c.req.query('run'));
  const runIfNamed = (c: Context) => (c.req.query('run') ? run(c) : null);
  const seq = (c: Context) => COUNT.parse(c.req.param('seq'));
  const send = (c: Context, data: unknown) => c.body(asJson(data), 200, { 'Content-Type': 'application/json' });
  const tooLarge = (c: Context) => c.json({ message: 'That is too long.', fix: 'Send less than 256 kB.' }, 413);

  return new Hono()
    .get('/events', (c) => {
      const after = COUNT.parse(c.req.header('Last-Event-ID') ?? c.req.query('after') ?? 0);
      const options = { run: runIfNamed(c), after, inBatches: c.req.query('batch') === 'true' };
      return streamSSE(c, async (stream) => {
        const left = new AbortController();
        stream.onAbort(() => left.abort());
        await stream.write(`retry: ${RECONNECT_MS}\n\n`);
        for await (const events of watch(session, { ...options, signal: left.signal })) await stream.write(events);
      });
    })
    .get('/logs/:seq', (c) => send(c, logs.read(run(c), { seq: seq(c), ...LOG_QUERY.parse(c.req.query()) })))
    .get('/diffs/:seq', async (c) => c.json(await diffAt(session, run(c), seq(c))))
    .get('/tasks/:id', async (c) => send(c, await taskRecord(session, runIfNamed(c), c.req.param('id'))))
    .get('/specs', async (c) => send(c, await readSpecTraces(projectForRun(session, runIfNamed(c)), session.env)))
    .get('/broken-checks', async (c) =>
      send(c, await readBrokenChecks(projectForRun(session, runIfNamed(c)), session.env)),
    )
    .get('/picture', (c) => {
      const { bytes, mimeType } = readPicture(session, z.string().parse(c.req.query('path')), LARGEST_PICTURE_MB);
      return c.body(bytes, 200, { 'Content-Type': mimeType });
    })
    .get('/report', async (c) => send(c, await reviewedReport(session, run(c))))
    .get('/builds', (c) => send(c, readOverview(session)))
    .post('/actions', bodyLimit({ maxSize: LARGEST_BODY, onError: tooLarge }), async (c) => {
      const action = ACTION.parse(await c.req.json().catch(() => null));
      return send(c, await perform(session, action, c.req.query('run')));
    })
    .onError((error, c) => {
      const known = asUserError(error);
      if (known) return c.json({ message: inert(known.message), fix: inert(known.fix) }, 400);
      if (error instanceof z.ZodError) return c.json({ message: z.prettifyError(error), fix: 'See docs/WEB.md.' }, 400);
      return c.json({ message: inert(messageOf(error)), fix: '' }, 500);
    });
}
