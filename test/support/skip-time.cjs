// Preloaded into the CLI. Its clock jumps from timer to timer while it waits for no child process or file, or while the
// one that a fake engine named as stuck is alive. At all other times it runs as usual, so a slow machine trips no limit.
const { existsSync, readdirSync } = require('node:fs');

const SHORTEST_SKIPPED_MS = 200;
const real = { setTimeout, clearTimeout, now: Date.now };
const timers = new Map();
let skippedMs = 0;

delete process.env.NODE_OPTIONS;
Date.now = () => real.now() + skippedMs;
globalThis.clearTimeout = (timer) => {
  timers.delete(timer);
  real.clearTimeout(timer);
};
globalThis.setTimeout = (callback, ms, ...args) => {
  const fire = () => {
    clearTimeout(timer);
    callback(...args);
  };
  const timer = real.setTimeout(fire, ms);
  timers.set(timer, { due: Date.now() + (ms ?? 0), fire, isShort: !(ms >= SHORTEST_SKIPPED_MS) });
  return timer;
};

function isAlive(pid) {
  // A zombie still takes signals, for as long as nobody reaps it.
  if (process.platform === 'linux') return existsSync(`/proc/${pid}/cwd`);
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function onlyWaits() {
  if (!process.getActiveResourcesInfo().some((kind) => /ProcessWrap|FSReq|CloseReq/.test(kind))) return true;
  const folder = process.env.FAKE_ENGINE_DIR;
  const stuck = existsSync(folder)
    ? readdirSync(folder).flatMap((name) => /^signal-stuck-(\d+)$/.exec(name)?.[1] ?? [])
    : [];
  return stuck.map(Number).some(isAlive);
}

function skip() {
  const [next] = [...timers.values()].sort((a, b) => a.due - b.due);
  // A short timer runs in real time, and the clock must not jump past it.
  if (!next || next.isShort || !onlyWaits()) return void real.setTimeout(skip, 5).unref();
  skippedMs += Math.max(0, next.due - Date.now());
  next.fire();
  setImmediate(skip);
}
skip();
