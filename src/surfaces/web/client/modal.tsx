import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  kind: 'drawer' | 'prompt';
  title: ComponentChildren;
  onClose: () => void;
  children: ComponentChildren;
}

/** The browser's own dialog, which holds the focus, closes on Escape and gives the focus back. */
export function Modal({ kind, title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('textarea')?.focus();
  }, []);
  return (
    <dialog ref={dialog} class={kind} closedby="any" aria-labelledby={`${kind}-title`} onClose={onClose}>
      <header>
        <h2 id={`${kind}-title`}>{title}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      <div class="content">{children}</div>
    </dialog>
  );
}
