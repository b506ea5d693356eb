import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { escapeRegExp } from '../../../formats/escape-regexp.ts';
import type { LogPage } from '../log-pages.ts';
import { useFetched } from './api.ts';
import { Loaded, Search, useTicks } from './parts.tsx';

const POLL_MS = 500;
const NEAR_THE_END_PX = 40;
const FOLDED_FROM_LINES = 7;

/** A transcript or a check's output. It opens at its end, and follows that while the program runs. */
export function Log({ run, seq, hasEnded }: { run: string; seq: number; hasEnded: boolean }) {
  const [page, setPage] = useState<number>();
  const [find, setFind] = useState('');
  const fetched = useFetched<LogPage>(`logs/${seq}`, { run, page, find, hasEnded }, useTicks(!hasEnded, POLL_MS));
  const { page: shown = 0, pages = 1 } = fetched.data ?? {};
  function search(text: string) {
    setFind(text);
    setPage(undefined);
  }
  const turn = (label: string, to: number) => (
    <button
      type="button"
      disabled={to === shown || to < 0 || to >= pages}
      onClick={() => setPage(to === pages - 1 ? undefined : to)}
    >
      {label}
    </button>
  );
  return (
    <>
      <div class="toolbar">
        <Search label="Find in this log" onInput={search} />
        {pages > 1 && (
          <div class="buttons">
            {turn('Start', 0)}
            {turn('Earlier', shown - 1)}
            <small>{`${shown + 1} of ${pages}`}</small>
            {turn('Later', shown + 1)}
            {turn('End', pages - 1)}
          </div>
        )}
      </div>
      <Loaded from={fetched}>{(data) => <Passages key={data.page} {...data} find={find} />}</Loaded>
    </>
  );
}

function Passages({ passages, page, pages, find }: LogPage & { find: string }) {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(page === pages - 1);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [passages]);
  const drawn = useMemo(
    () => passages.map((passage, at) => <Passage key={at} {...passage} find={find} />),
    [passages, find],
  );
  return (
    <div
      ref={box}
      class="log"
      role="region"
      aria-label="Log"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
      }}
    >
      {passages.length > 0 ? drawn : <small>{find ? 'Nothing matches.' : 'No output.'}</small>}
    </div>
  );
}

/** What tools gave back is folded, except in a search. What the agent said, and what checks printed, is not. */
function Passage({ kind, text, find }: LogPage['passages'][number] & { find: string }) {
  const lines = text.trimEnd().split('\n');
  if (find) {
    const parts = text.trimEnd().split(new RegExp(`(${escapeRegExp(find)})`, 'i'));
    return <pre class={kind}>{parts.map((part, at) => (at % 2 === 1 ? <mark key={at}>{part}</mark> : part))}</pre>;
  }
  if (lines.length < FOLDED_FROM_LINES || (kind !== 'result' && kind !== 'edit'))
    return <pre class={kind}>{text.trimEnd() || ' '}</pre>;
  return (
    <details class={kind}>
      <summary>{`${lines.length} lines: ${lines[0]}`}</summary>
      <pre>{text}</pre>
    </details>
  );
}
