import { useMemo, useState } from 'preact/hooks';
import {
  byUrgency,
  criteriaIn,
  failingFirst,
  legendFor,
  PROOFS,
  STATUS_LABELS,
  tallyOf,
} from '../../../features/report/labels.ts';
import type { CriterionStatus, Evidence, SpecTrace } from '../../../features/report/model.ts';
import { dotted } from '../../../formats/phrasing.ts';
import { type Tone } from '../../../journal/status.ts';
import type { Fetched } from './api.ts';
import { isRunning, type Live } from './live.ts';
import { Log } from './log.tsx';
import { Modal } from './modal.tsx';
import { Empty, Loaded, Tag, TaskLink, useFirst } from './parts.tsx';
import { Scenarios } from './scenarios.tsx';

export const STATUS_TONES: Record<CriterionStatus, Tone> = {
  proven: 'good',
  tested: 'busy',
  built: 'quiet',
  planned: 'quiet',
  ticked: 'quiet',
  unchecked: 'warn',
  unplanned: 'warn',
  look: 'warn',
  stale: 'warn',
  failing: 'bad',
};

export function Specs({ live, specs }: { live: Live; specs: Fetched<SpecTrace[]> }) {
  return <Loaded from={specs}>{(data) => <SpecList live={live} specs={data} />}</Loaded>;
}

function SpecList({ live, specs }: { live: Live; specs: readonly SpecTrace[] }) {
  const [ranked, legend] = useMemo(() => [failingFirst(specs), legendFor(criteriaIn(specs))], [specs]);
  const [shown, more] = useFirst(ranked, 10, 20);
  if (specs.length === 0)
    return (
      <Empty title="There are no specs yet">
        Write one with <code>vralphy spec</code>. Each of its criteria shows up here with what stands behind it.
      </Empty>
    );
  return (
    <>
      <small>{legend}</small>
      {shown.map((spec) => (
        <Spec key={spec.path} live={live} spec={spec} />
      ))}
      {more}
    </>
  );
}

function Spec({ live, spec: { path, exam, criteria } }: { live: Live; spec: SpecTrace }) {
  const [shown, more] = useFirst(criteria.toSorted(byUrgency), 50, 200);
  return (
    <section class="panel rows spec" aria-label={path}>
      <header>
        <h2>
          {path} <small>{dotted(tallyOf(criteria), exam)}</small>
        </h2>
        <ExaminersTranscript live={live} spec={path} />
      </header>
      {shown.map((criterion) => (
        <div key={criterion.line} class="row criterion">
          <Tag tone={STATUS_TONES[criterion.status]}>{STATUS_LABELS[criterion.status]}</Tag>
          <p>
            <b>{criterion.id}</b> {criterion.text}
          </p>
          <EvidenceList evidence={criterion.evidence} />
          <Scenarios {...criterion} />
        </div>
      ))}
      {more}
    </section>
  );
}

/** There is one only if the run on screen examined the spec. */
function ExaminersTranscript({ live, spec }: { live: Live; spec: string }) {
  const [isOpen, setIsOpen] = useState(false);
  const call = live.history.programs.findLast(
    ({ start, examined }) => examined === spec && start.type === 'agent-started',
  );
  if (!call || !live.run) return null;
  return (
    <>
      <button type="button" onClick={() => setIsOpen(true)}>
        Examiner's transcript
      </button>
      {isOpen && (
        <Modal kind="drawer" title={`The exam of ${spec}`} onClose={() => setIsOpen(false)}>
          <Log run={live.run.id} seq={call.start.seq} hasEnded={call.endedAt !== null || !isRunning(live)} />
        </Modal>
      )}
    </>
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
