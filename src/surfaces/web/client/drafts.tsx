// Typed text is kept until it is sent or discarded, even if its form goes away or the page is reloaded.

import { useEffect, useState } from 'preact/hooks';
import { Tag } from './parts.tsx';

const STORAGE_KEY = 'vralphy-drafts';

const drafts = new Map<string, { label: string; text: string }>(
  JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]'),
);
/** One entry for each form that is on screen. Two may share a draft. */
const forms: string[] = [];
const listeners = new Set<() => void>();

function announce(): void {
  for (const listener of listeners) listener();
}

function save(key: string, label: string, text: string): void {
  if (text === '') drafts.delete(key);
  else drafts.set(key, { label, text });
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...drafts]));
  announce();
}

function useChanges(): void {
  const [, setCount] = useState(0);
  useEffect(() => {
    const redraw = () => setCount((count) => count + 1);
    listeners.add(redraw);
    redraw();
    return () => listeners.delete(redraw);
  }, []);
}

export function useDraft(key: string, label: string): [string, (text: string) => void] {
  useChanges();
  useEffect(() => {
    forms.push(key);
    announce();
    return () => {
      forms.splice(forms.indexOf(key), 1);
      announce();
    };
  }, [key]);
  return [drafts.get(key)?.text ?? '', (text) => save(key, label, text)];
}

/** The drafts whose forms are not on screen. */
export function UnsentDrafts() {
  useChanges();
  const unsent = [...drafts].filter(([key]) => !forms.includes(key));
  if (unsent.length === 0) return null;
  return (
    <section class="needs quiet" aria-label="Text that was not sent">
      {unsent.map(([key, { label, text }]) => (
        <article key={key}>
          <h2>
            <Tag tone="quiet">Not sent</Tag> {label}
          </h2>
          <p class="said">{text}</p>
          <div class="buttons">
            <button type="button" onClick={() => save(key, label, '')}>
              Discard
            </button>
          </div>
        </article>
      ))}
    </section>
  );
}
