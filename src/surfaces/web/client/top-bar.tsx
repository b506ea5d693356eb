import { useLayoutEffect, useState } from 'preact/hooks';
import { dotted } from '../../../formats/phrasing.ts';
import type { RunStatus } from '../../../journal/status.ts';
import { TextForm, useAction } from './actions.tsx';
import type { Live } from './live.ts';
import { Modal } from './modal.tsx';
import { Tag } from './parts.tsx';

export const NO_RUN = 'No run yet';

export function TopBar({ live, status, isConnected }: { live: Live; status: RunStatus | null; isConnected: boolean }) {
  const { header, isPaused, isStopping } = live.history.state;
  return (
    <header class="top-bar">
      <b class="project">{live.plan.project}</b>
      {isConnected ? (
        <Tag tone={status?.tone ?? 'quiet'}>{status?.label ?? NO_RUN}</Tag>
      ) : (
        <Tag tone="bad">Not connected</Tag>
      )}
      <span class="about">{dotted(header?.workflow, header?.branch, header?.agents[0])}</span>
      {status?.isLive && isConnected && <Controls isPaused={isPaused} isStopping={isStopping} />}
      <ThemeSwitch />
    </header>
  );
}

function Controls({ isPaused, isStopping }: { isPaused: boolean; isStopping: boolean }) {
  const [prompt, setPrompt] = useState<'steer' | 'stop' | null>(null);
  const close = () => setPrompt(null);
  const { act, failure } = useAction();
  return (
    <div class="controls">
      <button type="button" onClick={() => setPrompt('steer')}>
        Steer
      </button>
      <button
        type="button"
        class={isPaused ? 'primary' : undefined}
        disabled={isStopping}
        onClick={() => act({ kind: isPaused ? 'resume' : 'pause' })}
      >
        {isPaused ? 'Resume' : 'Pause'}
      </button>
      <button type="button" onClick={() => setPrompt('stop')}>
        Stop
      </button>
      {failure}
      {prompt === 'steer' && <SteerPrompt close={close} />}
      {prompt === 'stop' && <StopPrompt close={close} />}
    </div>
  );
}

function SteerPrompt({ close }: { close: () => void }) {
  return (
    <Modal kind="prompt" title="Steer the run" onClose={close}>
      <p>The next agent to start gets this in its brief. Those at work do not.</p>
      <TextForm
        draft="steer"
        label="Guidance"
        button="Send"
        onSent={close}
        actionOf={(text, form) => ({ kind: 'steer', text, keep: form.has('keep') })}
      >
        <label>
          <input type="checkbox" name="keep" /> Put it in every brief of this run
        </label>
      </TextForm>
    </Modal>
  );
}

function StopPrompt({ close }: { close: () => void }) {
  const { act, failure } = useAction(close);
  return (
    <Modal kind="prompt" title="Stop the run?" onClose={close}>
      <p>Either way no work is lost, and this page then says how to go on.</p>
      <div class="buttons">
        <button type="button" class="primary" onClick={() => act({ kind: 'stop', now: false })}>
          After the current work
        </button>
        <button type="button" onClick={() => act({ kind: 'stop', now: true })}>
          At once
        </button>
      </div>
      {failure}
    </Modal>
  );
}

const THEME_KEY = 'vralphy-theme';

/** The page follows the system's theme until this switch is used. */
function ThemeSwitch() {
  const [theme, setTheme] = useState(localStorage.getItem(THEME_KEY));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme ?? '';
  }, [theme]);
  function flip() {
    const isDark = theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    const other = isDark ? 'light' : 'dark';
    localStorage.setItem(THEME_KEY, other);
    setTheme(other);
  }
  return <button type="button" class="theme" aria-label="Light or dark" title="Light or dark" onClick={flip} />;
}
