// The cards of "Does it need you?" for criteria and for unfinished work.

import type { ComponentChildren } from 'preact';
import { type CriteriaNeed, SEE_PICTURES } from '../../../features/report/criteria-needs.ts';
import { passedOverText, STATUS_LABELS } from '../../../features/report/labels.ts';
import type { BrokenCheck } from '../../../features/report/model.ts';
import { gist, joined, listed } from '../../../formats/wording.ts';
import { Tag, TaskLink } from './parts.tsx';
import { linkTo } from './route.ts';
import { STATUS_TONES } from './specs.tsx';
import type { StagedTask } from './task-stages.ts';

export function CriteriaNeedCard({ status, spec, names, text, toDismiss, advice, command }: CriteriaNeed) {
  return (
    <article>
      <h2>
        <Tag tone={STATUS_TONES[status]}>{STATUS_LABELS[status]}</Tag>
        <a class="task-link" href={linkTo({ view: 'specs' })}>
          <b>{joined(' of ', [names, spec])}</b> {text && gist(text, 120)}
        </a>
      </h2>
      {command === SEE_PICTURES ? (
        <p class="said">Judge it yourself. What the examiner left is under Specs. {toDismiss}</p>
      ) : (
        <NextStep advice={advice} command={command} />
      )}
    </article>
  );
}

export function BrokenCheckCard({ id, title, check, advice, command }: BrokenCheck) {
  return (
    <article>
      <h2>
        <Tag tone="bad">Its check fails</Tag>
        <TaskLink id={id} title={title} />
      </h2>
      <p class="said">{check.summary}</p>
      <NextStep advice={advice} command={command} />
    </article>
  );
}

export function UnfinishedCard({
  tasks,
  command,
  children,
}: {
  tasks: readonly StagedTask[];
  command: string;
  children: ComponentChildren;
}) {
  const open = tasks.filter(({ state }) => state === 'open').map(({ id }) => id);
  return (
    <article>
      <h2>
        <Tag tone="warn">Unfinished</Tag>
        {listed(open)}
      </h2>
      <NextStep advice="To build the rest" command={command} />
      {children}
    </article>
  );
}

export function PassedOverCard({ lines }: { lines: readonly number[] }) {
  return (
    <article>
      <h2>
        <Tag tone="warn">Unfinished</Tag>
        {passedOverText(lines)}
      </h2>
      <NextStep advice="To see why" command="vralphy tasks" />
    </article>
  );
}

function NextStep({ advice, command }: { advice: string; command: string }) {
  return (
    <p class="said">
      {advice}: <code>{command}</code>
    </p>
  );
}
