import { LEGEND, PROOFS, STATUS_LABELS } from '../../../features/report/labels.ts';
import type { CriterionStatus, Evidence, SpecTrace } from '../../../features/report/model.ts';
import { dotted } from '../../../formats/phrasing.ts';
import { type Tone } from '../../../journal/status.ts';
import { useFetched } from './api.ts';
import { Empty, Loaded, Tag, TaskLink, useFirst } from './parts.tsx';

const TONES: Record<CriterionStatus, Tone> = {
  proven: 'good',
  built: 'busy',
  planned: 'quiet',
  ticked: 'quiet',
  unchecked: 'warn',
  unplanned: 'warn',
  stale: 'bad',
};

export function Specs({ run, version }: { run: string | undefined; version: unknown }) {
  const fetched = useFetched<SpecTrace[]>('specs', { run }, version);
  return <Loaded from={fetched}>{(specs) => <SpecList specs={specs} />}</Loaded>;
}

function SpecList({ specs }: { specs: readonly SpecTrace[] }) {
  const [shown, more] = useFirst(specs, 10, 20);
  if (specs.length === 0)
    return (
      <Empty title="There are no specs yet">
        Write one with <code>vralphy spec</code>. Each of its criteria shows up here with what stands behind it.
      </Empty>
    );
  return (
    <>
      <small>{LEGEND}</small>
      {shown.map((spec) => (
        <Spec key={spec.path} {...spec} />
      ))}
      {more}
    </>
  );
}

function Spec({ path, criteria }: SpecTrace) {
  const [shown, more] = useFirst(criteria, 50, 200);
  const proven = criteria.filter(({ status }) => status === 'proven').length;
  return (
    <section class="panel rows">
      <h2>
        {path} <small>{`${proven} of ${criteria.length} proven`}</small>
      </h2>
      {shown.map(({ id, text, line, status, evidence }) => (
        <div key={line} class="row criterion">
          <Tag tone={TONES[status]}>{STATUS_LABELS[status]}</Tag>
          <p>
            <b>{id}</b> {text}
          </p>
          <EvidenceList evidence={evidence} />
        </div>
      ))}
      {more}
    </section>
  );
}

function EvidenceList({ evidence }: { evidence: readonly Evidence[] }) {
  const [shown, more] = useFirst(evidence.toReversed(), 4, 50);
  return (
    <div>
      {shown.map(({ taskId, state, commit, proof, checks, isLoose, isOutdated }, at) => (
        <p key={at}>
          <TaskLink id={taskId.replace('line ', 'L')} />{' '}
          <small>
            {dotted(
              commit?.slice(0, 7) ?? state,
              proof && PROOFS[proof],
              isLoose && 'does not name it',
              isOutdated && 'for an earlier wording',
            )}
          </small>{' '}
          {checks.length > 0 && <code>{checks.join('; ')}</code>}
        </p>
      ))}
      {more}
    </div>
  );
}
