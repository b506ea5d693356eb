import { useState } from 'preact/hooks';
import { TextForm, useAction } from './actions.tsx';
import { Modal } from './modal.tsx';
import { Tag } from './parts.tsx';

/** The buttons that accept, redo or drop one landed task. */
export function Decide({ task, isAccepted = false }: { task: string; isAccepted?: boolean }) {
  const [prompt, setPrompt] = useState<'drop' | 'redo' | null>(null);
  const [wasAccepted, setWasAccepted] = useState(false);
  const close = () => setPrompt(null);
  const accepting = useAction(() => setWasAccepted(true));
  const dropping = useAction(close);
  return (
    <div class="buttons" role="group" aria-label={`Review ${task}`}>
      {isAccepted || wasAccepted ? (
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
          {prompt === 'redo' ? (
            <TextForm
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
