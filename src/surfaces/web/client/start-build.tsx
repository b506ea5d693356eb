import { useState } from 'preact/hooks';
import { useAction } from './actions.tsx';
import type { Live } from './live.ts';
import { Modal } from './modal.tsx';

/** A build spends money, so the button asks first. It offers the budget that the last run had. */
export function StartBuild({ live: { run, history } }: { live: Live }) {
  const [isAsking, setIsAsking] = useState(false);
  const [budget, setBudget] = useState(String(history.state.header?.limits.usd ?? ''));
  const close = () => setIsAsking(false);
  const { act, isBusy, failure } = useAction(close);
  const isLoop = run?.loop?.isRemoved === false;
  const name = isLoop ? 'Resume the loop' : 'Start a build';
  return (
    <div class="buttons">
      <button type="button" class="primary" onClick={() => setIsAsking(true)}>
        {name}
      </button>
      {isAsking && (
        <Modal kind="prompt" title={`${name}?`} onClose={close}>
          <p>
            {isLoop
              ? 'It goes on in its worktree, with the flags that it was started with.'
              : 'It builds every open task, with the settings of your config. Other flags of an earlier run are not repeated.'}
          </p>
          <div class="buttons">
            {!isLoop && (
              <label>
                Budget in dollars{' '}
                <input
                  size={6}
                  inputMode="decimal"
                  value={budget}
                  onInput={(event) => setBudget(event.currentTarget.value)}
                />
              </label>
            )}
            <button type="button" class="primary" aria-busy={isBusy} onClick={() => act({ kind: 'build', budget })}>
              Start
            </button>
          </div>
          {failure}
        </Modal>
      )}
    </div>
  );
}
