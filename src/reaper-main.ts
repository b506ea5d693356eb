// Started by the watchdog, with a run's id, once that run's vralphy has died.
import { endLeftoverProcesses } from './system/processes/leftovers.ts';

const [runId] = process.argv.slice(2);
if (runId) await endLeftoverProcesses(runId);
