// Started by the watchdog, with a run's id, once that run's vralphy has died.
import { endSurvivors } from './system/survivors.ts';

const [runId] = process.argv.slice(2);
if (runId) await endSurvivors(runId);
