import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Tone } from '../../../journal/status.ts';
import type { Fetched } from './api.ts';
import { linkTo } from './route.ts';

export function Tag({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function TaskLink({ id, title }: { id: string; title?: string }) {
  return (
    <a class="task-link" href={linkTo({ task: id })}>
      <b>{id}</b>
      {title && ` ${title}`}
    </a>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Search({ label, onInput }: { label: string; onInput: (text: string) => void }) {
  const typed = (event: { currentTarget: HTMLInputElement }) => onInput(event.currentTarget.value);
  return <input type="search" aria-label={label} placeholder={label} onInput={typed} />;
}

export function Failure({ message, fix }: { message: string; fix: string }) {
  return (
    <p class="failure bad" role="alert">
      <b>{message}</b> {fix}
    </p>
  );
}

export function Loaded<Data>({ from, children }: { from: Fetched<Data>; children: (data: Data) => ComponentChildren }) {
  if (from.error) return <Failure message={from.error.message} fix={from.error.fix} />;
  return <>{from.data === undefined ? <p class="loading">Loading…</p> : children(from.data)}</>;
}

/** The first of many items, and a button for more, so that a long list costs no more to draw than a short one. */
export function useFirst<Item>(items: readonly Item[], atFirst: number, step = atFirst) {
  const [most, setMost] = useState(atFirst);
  const more = items.length > most && (
    <button type="button" class="more" onClick={() => setMost(most + step)}>
      Show more ({items.length - most} left)
    </button>
  );
  return [items.slice(0, most), more] as const;
}

export function Meter({ label, parts, whole }: { label: string; parts: [Tone, number][]; whole: number }) {
  return (
    <div class="meter" role="img" aria-label={label}>
      {parts.map(
        ([tone, size]) => size > 0 && <i key={tone} class={tone} style={{ width: `${(100 * size) / whole}%` }} />,
      )}
    </div>
  );
}

/** Redraws the component at that interval for as long as `isOn`. Returns how often it has. */
export function useTicks(isOn: boolean, everyMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = isOn ? setInterval(() => setTicks((count) => count + 1), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [isOn, everyMs]);
  return ticks;
}
