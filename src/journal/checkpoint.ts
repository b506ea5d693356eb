import { join } from 'node:path';
import { bestEffort, UserError } from '../errors.ts';
import { blankMemory, CHECKPOINT_VERSION, type Checkpoint, type CheckpointData } from '../kernel/checkpoint.ts';
import { readStored, writeWhole } from '../system/files.ts';

const SOON_MS = 10;

export function checkpointFile(stateDir: string): string {
  return join(stateDir, 'checkpoint.json');
}

export function loadCheckpoint(stateDir: string): Checkpoint {
  const file = checkpointFile(stateDir);
  const data: CheckpointData = {
    inFlight: null,
    underway: null,
    shelved: [],
    workers: [],
    advancing: null,
    highestId: 0,
    unconfirmed: [],
    checkOutput: [],
    ...blankMemory(),
    ...stored(file),
  };
  let pending: NodeJS.Timeout | undefined;
  const save = () => {
    clearTimeout(pending);
    writeWhole(file, JSON.stringify({ v: CHECKPOINT_VERSION, data }));
  };
  return {
    data,
    save,
    saveSoon() {
      clearTimeout(pending);
      // The next save reports a failure.
      pending = setTimeout(() => bestEffort(save), SOON_MS);
    },
  };
}

function stored(file: string): Partial<CheckpointData> {
  const fix = 'Delete it. If a run was cut off, first untick the task that it was working on.';
  const { v = 0, data = {} } = readStored<{ v: number; data: CheckpointData }>(file, fix) ?? {};
  if (v > CHECKPOINT_VERSION) throw new UserError(`${file} is from a newer vralphy.`, 'Update vralphy.');
  return data;
}
