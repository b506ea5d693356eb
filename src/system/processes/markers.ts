import type { Environment } from '../command.ts';

const CALL_PREFIX = 'VRALPHY_CALL_';
const OWN_PREFIX = `${CALL_PREFIX}${process.pid}_${Math.random().toString(36).slice(2).toUpperCase()}_`;
let calls = 0;

/**
 * Adds a marker variable, by which every process that the command starts can be recognised. Its value is the run's id.
 * `VRALPHY_RUN_ID` would not do: a vralphy inside the command overwrites that, whereas this name is unique.
 */
export function markCall(env: Environment): { env: Environment; isMarker: (variable: string) => boolean } {
  const name = `${OWN_PREFIX}${++calls}`;
  return {
    env: { ...env, [name]: env.VRALPHY_RUN_ID ?? '-' },
    isMarker: (variable) => variable.startsWith(`${name}=`),
  };
}

export function marksRun(runId: string, variable: string): boolean {
  return variable === `VRALPHY_RUN_ID=${runId}` || (variable.startsWith(CALL_PREFIX) && variable.endsWith(`=${runId}`));
}
