import { useMemo, useState } from 'preact/hooks';
import { dependantsOf } from '../../../plan/order.ts';
import { NoPlan } from './board.tsx';
import { type Cell, layOut } from './graph-layout.ts';
import { Tag, useFirst } from './parts.tsx';
import { linkTo } from './route.ts';
import { STAGES, type StagedTask } from './task-stages.ts';

/** The size of a node in pixels, which the styles get from here. */
const [WIDTH, HEIGHT] = [200, 44];
const NODE_SIZE = { '--node-width': `${WIDTH}px`, '--node-height': `${HEIGHT}px` };
/** From one node to the next, gap included. */
const [COLUMN, ROW] = [WIDTH + 52, HEIGHT + 10];

const HIDE_DONE_FROM_TASKS = 100;
const DRAWN_AT_FIRST = 1000;

export function Graph({ tasks }: { tasks: readonly StagedTask[] }) {
  const [hidesDone, setHidesDone] = useState(
    tasks.length > HIDE_DONE_FROM_TASKS && tasks.some(({ stage }) => stage !== 'done'),
  );
  const wanted = useMemo(() => tasks.filter(({ stage }) => !hidesDone || stage !== 'done'), [tasks, hidesDone]);
  const [first, later] = useFirst(wanted, DRAWN_AT_FIRST);
  const shown = useMemo(() => first, [wanted, first.length]);
  const cells = useMemo(() => layOut(shown), [shown]);
  const [loose, more] = useFirst(
    shown.filter(({ id }) => !cells.has(id)),
    60,
    200,
  );
  if (tasks.length === 0) return <NoPlan />;
  return (
    <section aria-label="Dependency graph" style={NODE_SIZE}>
      <div class="toolbar">
        {Object.entries(STAGES).map(
          ([stage, { label, tone }]) =>
            stage !== 'waiting' && (
              <Tag key={stage} tone={tone}>
                {label}
              </Tag>
            ),
        )}
        <small>A task waits for those on its left.</small>
        <label>
          <input type="checkbox" checked={hidesDone} onChange={(event) => setHidesDone(event.currentTarget.checked)} />{' '}
          Hide what is done
        </label>
      </div>
      {cells.size > 0 && <Drawing tasks={shown} cells={cells} />}
      {loose.length > 0 && <h2>On their own</h2>}
      <div class="loose">
        {loose.map((task) => (
          <Node key={task.id} task={task} />
        ))}
      </div>
      {more || later}
    </section>
  );
}

function Drawing({ tasks, cells }: { tasks: readonly StagedTask[]; cells: Map<string, Cell> }) {
  const [pointedAt, setPointedAt] = useState<string>();
  const { edges, nodes, size, all } = useMemo(() => {
    const edges = tasks.flatMap(({ id, after }) =>
      after.map((from) => ({ from, to: id, path: pathOf(cells.get(from), cells.get(id)) })),
    );
    const furthest = (side: keyof Cell) => [...cells.values()].reduce((most, cell) => Math.max(most, cell[side]), 0);
    return {
      edges,
      all: edges.map(({ path }) => path).join(''),
      nodes: tasks.map((task) => placed(task, cells.get(task.id))),
      size: { width: furthest('column') * COLUMN + WIDTH, height: furthest('row') * ROW + HEIGHT },
    };
  }, [cells]);
  const point = ({ target }: Event) => setPointedAt((target as Element).closest('a')?.dataset.id);
  const heldUp = new Set(pointedAt ? [pointedAt, ...dependantsOf({ tasks }, pointedAt).map(({ id }) => id)] : []);
  const near = edges.filter(({ from, to }) => heldUp.has(from) || to === pointedAt);
  return (
    <div class="graph panel">
      <div onPointerOver={point} onFocusIn={point}>
        <svg {...size} aria-hidden="true">
          <path d={all} />
          <path class="near" d={near.map(({ path }) => path).join('')} />
        </svg>
        {nodes}
      </div>
    </div>
  );
}

function placed(task: StagedTask, cell: Cell | undefined) {
  return (
    cell && (
      <div key={task.id} class="cell" style={{ left: `${cell.column * COLUMN}px`, top: `${cell.row * ROW}px` }}>
        <Node task={task} />
      </div>
    )
  );
}

function Node({ task: { id, title, stage } }: { task: StagedTask }) {
  const { label, tone } = STAGES[stage];
  return (
    <a class={`node ${tone} ${stage}`} href={linkTo({ task: id })} data-id={id} title={`${label}: ${title}`}>
      <span>
        <b>{id}</b> {title}
      </span>
    </a>
  );
}

/** An edge that skips columns runs between two rows, so that it does not seem to touch the tasks that it passes. */
function pathOf(from: Cell | undefined, to: Cell | undefined): string {
  if (!from || !to) return '';
  const gap = COLUMN - WIDTH;
  const bend = (rise: number) => `c${gap / 2} 0 ${gap / 2} ${rise} ${gap} ${rise}`;
  const start = `M${from.column * COLUMN + WIDTH} ${from.row * ROW + HEIGHT / 2}`;
  const rise = (to.row - from.row) * ROW;
  if (to.column === from.column + 1) return start + bend(rise);
  const aside = rise < 0 ? -ROW / 2 : ROW / 2;
  return `${start}${bend(aside)}H${to.column * COLUMN - gap}${bend(rise - aside)}`;
}
