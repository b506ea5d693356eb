import { useMemo } from 'preact/hooks';
import { clip } from '../../../formats/text.ts';
import { useFetched } from './api.ts';
import { Loaded, useFirst } from './parts.tsx';

const LINES_AT_FIRST = 600;
const LONGEST_LINE = 2000;
/** Control and bidirectional characters are shown as escapes, since they could disguise a line of code. */
const INVISIBLE = /[^\P{Cc}\t]|[\u202A-\u202E\u2066-\u2069]/gu;

export function Diff({ run, seq }: { run: string; seq: number }) {
  return <Loaded from={useFetched<string>(`diffs/${seq}`, { run })}>{(text) => <Lines text={text} />}</Loaded>;
}

function Lines({ text }: { text: string }) {
  const lines = useMemo(() => linesOf(text), [text]);
  const [shown, more] = useFirst(lines, LINES_AT_FIRST, 2000);
  return (
    <div class="log diff" role="region" aria-label="Diff" tabIndex={0}>
      {text ? shown : <small>Only the plan changed.</small>}
      {more}
    </div>
  );
}

function linesOf(diff: string) {
  let isInHeader = false;
  return diff.split(/\r?\n/).flatMap((line, at) => {
    const opensFile = line.startsWith('diff --git ');
    isInHeader = opensFile || (isInHeader && !line.startsWith('@@'));
    if (isInHeader && /^(?:index|---|\+\+\+) /.test(line)) return [];
    const kind = opensFile
      ? 'file'
      : isInHeader
        ? 'hunk'
        : { '+': 'added', '-': 'removed', '@': 'hunk' }[line.charAt(0)];
    const text = clip(line.replace(/^diff --git a\/(.+) b\/\1$/, '$1'), LONGEST_LINE);
    return (
      <pre key={at} class={kind}>
        {text.replace(INVISIBLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`) || ' '}
      </pre>
    );
  });
}
