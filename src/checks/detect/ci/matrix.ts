import { isRecord, listAt } from '../../../formats/json.ts';

type Row = Record<string, unknown>;

const MAX_ROWS = 256;

/** The sets of values of a GitHub Actions matrix. A row is `undefined` where only the run would show its values. */
export function rowsOf(matrix: unknown): (Row | undefined)[] {
  if (!isRecord(matrix)) return [matrix === undefined ? {} : undefined];
  const axes = Object.entries(matrix).filter(([name]) => name !== 'include' && name !== 'exclude');
  const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
  let rows: Row[] = axes.length > 0 ? [{}] : [];
  for (const [name, values] of axes)
    rows = rows.flatMap((row) => [values].flat().map((value) => ({ ...row, [name]: value }))).slice(0, MAX_ROWS);
  const excluded = listAt(matrix, 'exclude').filter(isRecord);
  rows = rows.filter((row) => !excluded.some((one) => Object.keys(one).every((name) => same(row[name], one[name]))));

  const added: Row[] = [];
  for (const extra of listAt(matrix, 'include').filter(isRecord)) {
    const fitting = rows.filter((row) => axes.every(([name]) => !(name in extra) || same(row[name], extra[name])));
    for (const row of fitting) Object.assign(row, extra);
    if (fitting.length === 0) added.push(extra);
  }
  return rows.length + added.length > 0 ? [...rows, ...added].slice(0, MAX_ROWS) : [undefined];
}
