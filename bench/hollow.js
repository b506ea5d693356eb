// Challenges hollow tests, and sound ones as controls. For some only: npm run bench -- 'hollow=rust|go'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingFor, PROJECTS, toolchainEnv } from './challenge/cases/index.js';
import { challengeCase } from './challenge/folder.js';
import { product } from './challenge/product.js';

export default async function* hollow(only = '') {
  const env = toolchainEnv();
  const all = [];
  for (const [language, project] of Object.entries(PROJECTS)) {
    const results = [];
    for (const kind of ['hollow', 'sound']) {
      for (const [name, task] of Object.entries(project[kind])) {
        const what = `${language}, ${kind}: ${name}`;
        if (!new RegExp(only).test(what)) continue;
        const missing = [...missingFor(project, env), ...missingFor(task, env)];
        if (missing.length > 0) {
          yield { what, measured: `skipped, for want of ${missing.join(', ')}` };
          continue;
        }
        const folder = realpathSync(mkdtempSync(join(tmpdir(), 'vralphy-bench-')));
        const result = await challengeCase(product, join(folder, 'project'), env, project, task).finally(() =>
          rmSync(folder, { recursive: true, force: true }),
        );
        results.push({ kind, ...result });
        const isMiss = (result.verdict === 'tested') !== (kind === 'sound');
        if (isMiss || only) yield { what, measured: `${isMiss ? 'WRONG: ' : ''}${result.verdict}: ${result.why}` };
      }
    }
    if (results.length > 0) yield { what: `Challenge, ${language}`, measured: summaryOf(results).text };
    all.push(...results);
  }
  const { text, hollowCount, isRight } = summaryOf(all);
  const floor = only ? undefined : 'at least 60 hollow, none tested';
  yield { what: 'Challenge, all languages', measured: text, floor, isMet: hollowCount >= 60 && isRight };
}

function summaryOf(results) {
  const count = (kind, verdict) =>
    results.filter((one) => one.kind === kind && (!verdict || one.verdict === verdict)).length;
  const hollow = `${count('hollow')} hollow: ${count('hollow', 'tested')} tested, ${count('hollow', 'hollow')} flagged`;
  return {
    text: `${hollow}; ${count('sound')} sound: ${count('sound', 'tested')} tested`,
    hollowCount: count('hollow'),
    isRight: count('hollow', 'tested') === 0 && count('sound', 'tested') === count('sound'),
  };
}
