import type { Overview } from '../../../features/report/overview.ts';
import { dotted, moment } from '../../../formats/phrasing.ts';
import { useFetched } from './api.ts';
import { type Live, runToFollow } from './live.ts';
import { Empty, Tag, useFirst } from './parts.tsx';
import { linkTo } from './route.ts';

export function Runs({ live: { runs, run: shown } }: { live: Live }) {
  const { data } = useFetched<Overview>('builds', {}, runs);
  const verdicts = new Map(data?.runs.map(({ id, verdict }) => [id, verdict]));
  const [listed, more] = useFirst(runs, 50, 200);
  if (runs.length === 0) return <Empty title="There are no runs yet">The last 50 are kept, each with its logs.</Empty>;
  return (
    <section class="panel rows" aria-label="Runs">
      {listed.map(({ id, workflow, branch, startedAt, isLive }) => (
        <a
          key={id}
          class="row run"
          aria-current={id === shown?.id}
          href={linkTo({
            run: id === runToFollow(runs)?.id ? undefined : id,
            view: workflow === 'verify' ? 'specs' : workflow === 'build' && !isLive ? 'report' : undefined,
          })}
        >
          <b>{moment(startedAt)}</b>
          <span>
            {dotted(workflow, branch)} {isLive && <Tag tone="busy">Live</Tag>}
          </span>
          <span>{verdicts.get(id)}</span>
          <small>{id}</small>
        </a>
      ))}
      {more}
    </section>
  );
}
