import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { UserError } from '../../../errors.ts';
import type { Action } from '../actions.ts';
import { request } from './api.ts';
import { useDraft } from './drafts.tsx';
import { Failure } from './parts.tsx';

const TOAST_MS = 6000;

export interface Result {
  text: string;
  /** A failure stays on screen until it is dismissed. */
  hasFailed?: boolean;
}

/** The run that actions apply to, and the function that shows an action's result. */
export const ActionContext = createContext<{ run?: string; onDone: (result: Result) => void }>({ onDone() {} });

/** By the second click of a double click, another button may have moved under the pointer. */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target as Element).closest('button:not(.more)')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', ignore, { capture: true });
}

/** Sends actions one at a time. An error is shown beside the control that sent the action, if that is still there. */
export function useAction(onSuccess?: () => void) {
  const { run, onDone } = useContext(ActionContext);
  const [isBusy, setIsBusy] = useState(false);
  const [error, setError] = useState<UserError | null>(null);
  const now = useRef({ isBusy: false, isOnScreen: true }).current;
  useEffect(
    () => () => {
      now.isOnScreen = false;
    },
    [],
  );
  function act(action: Action): void {
    if (now.isBusy) return;
    now.isBusy = true;
    setIsBusy(true);
    setError(null);
    void request<string>('actions', { run }, { method: 'POST', body: JSON.stringify(action) })
      .then(
        (text) => {
          onDone({ text });
          onSuccess?.();
        },
        (failure: UserError) =>
          now.isOnScreen ? setError(failure) : onDone({ text: `${failure.message} ${failure.fix}`, hasFailed: true }),
      )
      .finally(() => {
        now.isBusy = false;
        setIsBusy(false);
      });
  }
  return { act, isBusy, failure: error && <Failure message={error.message} fix={error.fix} /> };
}

interface TextFormProps {
  /** What the text is for. It is kept under this name until it has been sent. */
  draft: string;
  label: string;
  button: string;
  actionOf: (text: string, form: FormData) => Action;
  onSent?: () => void;
  children?: ComponentChildren;
}

/** Enter sends, and Shift+Enter starts a line. */
export function TextForm({ draft, label, button, actionOf, onSent, children }: TextFormProps) {
  const [text, setText] = useDraft(draft, label);
  const { act, isBusy, failure } = useAction(() => {
    setText('');
    onSent?.();
  });
  return (
    <form
      class="text-form"
      onSubmit={(event) => {
        event.preventDefault();
        act(actionOf(text, new FormData(event.currentTarget)));
      }}
    >
      <textarea
        required
        rows={1}
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      {children}
      <button type="submit" class="primary" aria-busy={isBusy}>
        {button}
      </button>
      {failure}
    </form>
  );
}

/** The result of the last action. As a popover, it shows above an open dialog too. */
export function Toast({ result }: { result: Result }) {
  const toast = useRef<HTMLParagraphElement>(null);
  const hide = () => toast.current?.togglePopover(false);
  useEffect(() => {
    hide();
    toast.current?.togglePopover(result.text !== '');
    const timer = result.hasFailed ? undefined : setTimeout(hide, TOAST_MS);
    return () => clearTimeout(timer);
  }, [result]);
  return (
    <p ref={toast} class="toast" role="status" popover="manual">
      {result.text}{' '}
      {result.hasFailed && (
        <button type="button" onClick={hide}>
          Dismiss
        </button>
      )}
    </p>
  );
}
