import { onTestFinished } from 'vitest';
import { project } from './project.js';
import { startEngine } from './real-engines.js';

/** A repository without vralphy's files, in which the CLI finds one real engine, and behind it a scripted model. */
export async function realProject(engine, { files, script, oldest }) {
  const p = project({ files, plan: null, config: null, agent: null });
  const { env, requests, close } = await startEngine(engine, { home: p.home, repo: p.root, script, oldest });
  onTestFinished(close);
  Object.assign(p.env, env);
  return { ...p, requests };
}
