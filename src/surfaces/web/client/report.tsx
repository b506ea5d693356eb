import type { ComponentChildren } from 'preact';
import { challengeText, criteriaIn, failureText, PROOFS, sharesOf, tallyOf } from '../../../features/report/labels.ts';
import type { ReviewedTask } from '../../../features/report/review/queue.ts';
import { dotted, duration, spending } from '../../../formats/phrasing.ts';
import { listed } from '../../../formats/wording.ts';
import type { RunListing, TaskCard } from '../listings.ts';
import type { ReviewedReport } from '../queries.ts';
import { useFetched } from './api.ts';
import { Decide } from './decide.tsx';
import { Empty, Loaded, TaskLink, useFirst } from './parts.tsx';
import { linkTo } from './route.ts';

interface Props {
  cards: readonly TaskCard[];
  version: unknown;
}

export function ReportView({ run, ...props }: Props & { run: RunListing | undefined }) {
  if (run?.workflow === 'build' || run?.workflow === 'verify') return <OfBuild run={run.id} {...props} />;
  return (
    <Empty title="There is no report here">
      Builds and runs of verify have one, and are under Runs. For a prompt or hats, <code>vralphy report</code> lists
      the iterations.
    </Empty>
  );
}

function OfBuild({ run, cards, version }: Props & { run: string }) {
  return (
    <Loaded from={useFetched<ReviewedReport>('report', { run }, version)}>
      {(report) => <Sections report={report} cards={cards} />}
    </Loaded>
  );
}

function Sections({ report, cards }: { report: ReviewedReport; cards: readonly TaskCard[] }) {
  const { run, verdict, specs, tasks, dropped, failures, recurring, changes, spent, commands } = report;
  const tally = tallyOf(criteriaIn(specs));
  return (
    <>
      <p class="lead">{verdict}</p>
      {tally && (
        <p>
          <a href={linkTo({ view: 'specs' })}>The criteria: {tally}</a>
        </p>
      )}
      <Rows
        title="Landed, riskiest first"
        items={tasks.toSorted((one, other) => other.risk - one.risk)}
        keyOf={({ commit }) => commit}
      >
        {(task) => <Landed task={task} cards={cards} />}
      </Rows>
      <Rows title="Dropped since" items={dropped}>
        {(task) => <TaskLink {...task} />}
      </Rows>
      <Rows title="Failures" items={failures}>
        {(task) => (
          <div>
            <TaskLink {...task} /> <small>{failureText(task)}</small>
            <p class="said">{task.rejections.at(-1)?.reason}</p>
          </div>
        )}
      </Rows>
      <Rows title="What keeps going wrong" items={recurring}>
        {({ example, times, tasks: ids, guardrail }) => (
          <div>
            {example} <small>{`${times} times, in ${listed(ids)}`}</small>
            <p class="said">{guardrail}</p>
          </div>
        )}
      </Rows>
      <Rows title="Warnings" items={run.warnings}>
        {(warning) => <p>{warning}</p>}
      </Rows>
      <Rows title="Changes to the plan" items={changes.plan}>
        {({ id, title, change, during }) => [
          <TaskLink key={id} id={id} title={title} />,
          <small key="when">{during ? `${change} during ${during}` : change}</small>,
        ]}
      </Rows>
      <Rows title="Changes to the guide" items={changes.guide}>
        {({ taskId, added, removed }) => (
          <div>
            <TaskLink id={taskId} />
            <p class="said">
              {[...added.map((line) => `+ ${line}`), ...removed.map((line) => `− ${line}`)].join('\n')}
            </p>
          </div>
        )}
      </Rows>
      <div class="pair">
        <Rows title="Time and money" items={sharesOf({ spent })}>
          {(share) => (
            <>
              <span>{share.name}</span>
              <span>{dotted(duration(share.ms), spending(share.spent))}</span>
            </>
          )}
        </Rows>
        <Rows title="Next, in a terminal" items={commands}>
          {({ to, run: command }) => (
            <>
              <span>To {to}</span>
              <code>{command}</code>
            </>
          )}
        </Rows>
      </div>
    </>
  );
}

interface RowsProps<Item> {
  title: string;
  items: readonly Item[];
  /** For rows that hold a prompt, which has to stay with its row when another row leaves. */
  keyOf?: (item: Item) => string;
  children: (item: Item) => ComponentChildren;
}

function Rows<Item>({ title, items, keyOf, children }: RowsProps<Item>) {
  const [shown, more] = useFirst(items, 25, 100);
  if (items.length === 0) return null;
  return (
    <section class="panel rows">
      <h2>{title}</h2>
      {shown.map((item, at) => (
        <div key={keyOf?.(item) ?? at} class="row">
          {children(item)}
        </div>
      ))}
      {more}
    </section>
  );
}

function Landed({ task, cards }: { task: ReviewedTask; cards: readonly TaskCard[] }) {
  const { id, title, commit, added, removed, proof, attempts, durationMs, spent, risks, decision } = task;
  const facts = [
    `+${added} −${removed}`,
    PROOFS[proof],
    attempts > 1 && `${attempts} attempts`,
    duration(durationMs),
    spending(spent),
  ];
  return (
    <>
      <div>
        <TaskLink id={id} title={title} />
        {risks.length > 0 && <p class="warn toned">{risks.join(' · ')}</p>}
        {task.challenge && <p class="said">{challengeText(task)}</p>}
        {task.notes.length > 0 && <p class="said">{task.notes.join('\n')}</p>}
      </div>
      <small>{dotted(...facts, commit.slice(0, 7))}</small>
      <Decide task={id} isAccepted={decision === 'accepted'} tasks={cards} />
    </>
  );
}
