import { useState } from 'preact/hooks';
import { dotted, moment } from '../../../formats/phrasing.ts';
import { listed } from '../../../formats/wording.ts';
import type { RecentEvent } from './live.ts';
import { Empty, Search, TaskLink, useFirst } from './parts.tsx';
import { linkTo } from './route.ts';
import { STAGES, type StagedTask, type TaskStage } from './task-stages.ts';

const CARDS_AT_FIRST = 12;
const SEARCH_FROM_TASKS = 24;

export function NoPlan() {
  return (
    <Empty title="There are no tasks yet">
      Write a spec with <code>vralphy spec</code>, then run <code>vralphy plan</code>. Tasks show up here as it adds
      them.
    </Empty>
  );
}

export function Board({ tasks }: { tasks: readonly StagedTask[] }) {
  const [filter, setFilter] = useState('');
  if (tasks.length === 0) return <NoPlan />;
  const sought = filter.trim().toLowerCase();
  const found = tasks.filter(({ id, title, section }) =>
    `${id} ${title} ${section ?? ''}`.toLowerCase().includes(sought),
  );
  return (
    <section aria-label="Board">
      {(tasks.length > SEARCH_FROM_TASKS || sought) && <Search label="Find a task" onInput={setFilter} />}
      <div class="board">
        {(Object.keys(STAGES) as TaskStage[]).map((stage) => (
          <Column key={stage} stage={stage} tasks={found.filter((task) => task.stage === stage)} />
        ))}
      </div>
    </section>
  );
}

function Column({ stage, tasks }: { stage: TaskStage; tasks: StagedTask[] }) {
  const { label, tone } = STAGES[stage];
  const [shown, more] = useFirst(stage === 'done' ? tasks.toReversed() : tasks, CARDS_AT_FIRST, 100);
  return (
    <section class={`column ${tone} ${stage}`} aria-label={label}>
      <h2>
        {label} <small>{tasks.length}</small>
      </h2>
      {shown.map(({ id, title, section, waitsFor }) => (
        <a key={id} class="card" href={linkTo({ task: id })}>
          <span>
            <b>{id}</b> {title}
          </span>
          <small>{dotted(section, stage === 'waiting' && `after ${listed(waitsFor, 3)}`)}</small>
        </a>
      ))}
      {more}
    </section>
  );
}

export function Recent({ headlines }: { headlines: readonly RecentEvent[] }) {
  const [shown, more] = useFirst(headlines, 10, 50);
  if (headlines.length === 0) return null;
  return (
    <section class="recent" aria-label="Recent events">
      <h2>Recent</h2>
      <ol>
        {shown.map(({ seq, at, label, tone, task, text }) => (
          <li key={seq}>
            <time>{moment(at)}</time>
            <p title={text}>
              <b class={`toned ${tone}`}>{label}</b> {task && <TaskLink id={task.id} />}{' '}
              {(tone === 'good' && task?.title) || text}
            </p>
          </li>
        ))}
      </ol>
      {more}
    </section>
  );
}
