import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { UserError } from '../../../errors.ts';
import type { Action } from '../actions.ts';
import { request } from './api.ts';
import { Failure } from './parts.tsx';

const TOAST_MS = 6000;

/** The run that actions apply to, and the function that shows an action's result. */
export const ActionContext = createContext<{ run?: string; onDone: (result: string) => void }>({ onDone() {} });

/** Sends actions one at a time. An error is shown beside the control that sent the action. */
export function useAction(onSuccess?: () => void) {
  const { run, onDone } = useContext(ActionContext);
  const [isBusy, setIsBusy] = useState(false);
  const [error, setError] = useState<UserError | null>(null);
  function act(action: Action): void {
    if (isBusy) return;
    setIsBusy(true);
    setError(null);
    void request<string>('actions', { run }, { method: 'POST', body: JSON.stringify(action) })
      .then((result) => {
        onDone(result);
        onSuccess?.();
      }, setError)
      .finally(() => setIsBusy(false));
  }
  return { act, isBusy, failure: error && <Failure message={error.message} fix={error.fix} /> };
}

interface TextFormProps {
  label: string;
  button: string;
  actionOf: (text: string, form: FormData) => Action;
  onSent?: () => void;
  children?: ComponentChildren;
}

/** Enter sends, and Shift+Enter starts a line. */
export function TextForm({ label, button, actionOf, onSent, children }: TextFormProps) {
  const [text, setText] = useState('');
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
export function Toast({ result }: { result: { text: string } }) {
  const toast = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    toast.current?.togglePopover(false);
    toast.current?.togglePopover(result.text !== '');
    const timer = setTimeout(() => toast.current?.togglePopover(false), TOAST_MS);
    return () => clearTimeout(timer);
  }, [result]);
  return (
    <p ref={toast} class="toast" role="status" popover="manual">
      {result.text}
    </p>
  );
}
