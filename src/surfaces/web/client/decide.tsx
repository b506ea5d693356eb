import { useState } from 'preact/hooks';
import { listed } from '../../../formats/wording.ts';
import { dependantsOf } from '../../../plan/order.ts';
import type { TaskCard } from '../listings.ts';
import { TextForm, useAction } from './actions.tsx';
import { Modal } from './modal.tsx';
import { Tag } from './parts.tsx';

/** The buttons that accept, redo or drop one landed task. */
export function Decide({ task, isAccepted, tasks }: { task: string; isAccepted: boolean; tasks: readonly TaskCard[] }) {
  const [prompt, setPrompt] = useState<'drop' | 'redo' | null>(null);
  const close = () => setPrompt(null);
  const accepting = useAction();
  const dropping = useAction(close);
  return (
    <div class="buttons" role="group" aria-label={`Review ${task}`}>
      {isAccepted ? (
        <Tag tone="good">Accepted</Tag>
      ) : (
        <button type="button" aria-busy={accepting.isBusy} onClick={() => accepting.act({ kind: 'accept', task })}>
          Accept
        </button>
      )}
      <button type="button" onClick={() => setPrompt('redo')}>
        Redo
      </button>
      <button type="button" onClick={() => setPrompt('drop')}>
        Drop
      </button>
      {accepting.failure}
      {prompt && (
        <Modal kind="prompt" title={`${prompt === 'drop' ? 'Drop' : 'Redo'} ${task}?`} onClose={close}>
          <p>Its commit is reverted, if the checks pass without it, and the task is open again.</p>
          <Dependants task={task} tasks={tasks} />
          {prompt === 'redo' ? (
            <TextForm
              draft={`redo ${task}`}
              label="What should be done differently?"
              button="Revert and redo"
              onSent={close}
              actionOf={(comment) => ({ kind: 'send-back', task, comment })}
            />
          ) : (
            <div class="buttons">
              <button
                type="button"
                class="primary"
                aria-busy={dropping.isBusy}
                onClick={() => dropping.act({ kind: 'send-back', task, comment: null })}
              >
                Revert it
              </button>
              {dropping.failure}
            </div>
          )}
        </Modal>
      )}
    </div>
  );
}

function Dependants({ task, tasks }: { task: string; tasks: readonly TaskCard[] }) {
  const ids = dependantsOf({ tasks }, task).map(({ id }) => id);
  return ids.length > 0 ? <p>These come after it: {listed(ids, 20)}. Those that have landed stay.</p> : null;
}
