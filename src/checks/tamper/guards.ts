import { type Assertion, blockAfter, failingBlock } from './assertions.ts';
import { type Code, chainAt } from './code.ts';

/** The ways in which an assertion can be present and yet have no effect. */
export type Guard = 'put behind a condition' | 'put after an early return' | 'caught and ignored' | 'no longer awaited';

const CONTROL = /^(?:if|elif|else|try|catch|except|finally|for|while|with|switch|match|loop)$/;

/** The guards on each assertion, in one pass over the code. */
export function guardsOn(code: Code, assertions: Assertion[]): Guard[][] {
  const until = new Map<Guard, number>();
  const controlBlocks = new Set<number>();
  const functionEnds: number[] = [];
  const starts = new Map<number, [Guard, number][]>();
  const guard = (kind: Guard, from: number, to: number) => starts.set(from, [...(starts.get(from) ?? []), [kind, to]]);
  let at = 0;

  function step(): void {
    const token = code.at(at);
    while ((functionEnds.at(-1) ?? at) < at) functionEnds.pop();
    if ((token === '{' || token === 'INDENT') && !controlBlocks.has(at)) functionEnds.push(code.end(at));
    if (token === 'return') {
      const value = code.at(at + 1) === 'await' ? at + 2 : at + 1;
      guard('put after an early return', chainAt(code, value).last + 1, functionEnds.at(-1) ?? code.tokens.length);
    }
    if (!CONTROL.test(token) || code.at(at - 1) === '.') return;
    if (code.language === 'python' && !/^(?:;|INDENT|DEDENT|async|)$/.test(code.at(at - 1))) return;
    const block = blockAfter(code, at);
    if (block < 0) return;
    controlBlocks.add(block);
    const end = /^(?:\{|INDENT)$/.test(code.at(block)) ? code.end(block) : chainAt(code, block).last;
    if (token === 'if' && failingBlock(code, at) !== null) functionEnds.push(end);
    else if (token === 'if') guard('put behind a condition', block, end);
    else if (swallows(code, at, end)) guard('caught and ignored', block, end);
  }

  return assertions.map(({ first, last }) => {
    for (; at <= first; at++) {
      for (const [kind, to] of starts.get(at) ?? []) until.set(kind, Math.max(to, until.get(kind) ?? 0));
      step();
    }
    const guards = [...until].flatMap(([kind, to]) => (to >= first ? [kind] : []));
    return isUnawaited(code, first, last) ? [...guards, 'no longer awaited'] : guards;
  });
}

function swallows(code: Code, keyword: number, end: number): boolean {
  if (code.at(keyword) === 'with') return chainAt(code, keyword + 1).path.endsWith('suppress');
  if (code.at(keyword) !== 'try' || !/^(?:catch|except)$/.test(code.at(end + 1))) return false;
  return code.find(blockAfter(code, end + 1) + 1, 'throw', 'raise', 'fail') < 0;
}

function isUnawaited(code: Code, first: number, last: number): boolean {
  const promised = code.language === 'js' && /\b(?:rejects|resolves)\b/.test(chainAt(code, first).path);
  return promised && last > first && !/^(?:await|return|=>)$/.test(code.at(first - 1));
}
