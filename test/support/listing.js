import { expect } from 'vitest';

/** What a command prints with `--json`, held to the style that all share: keys in camel case, and times in UTC. */
export async function listing(p, args, options) {
  const { stdout } = await p.run(`${args} --json`, options);
  return JSON.parse(stdout, (name, value) => {
    expect(name, args).toMatch(/^([a-z][A-Za-z]*|\d*)$/);
    if (/^at$|At$/.test(name) && value !== null) expect(value, `${args}: ${name}`).toMatch(/^\d{4}-.*T.*Z$/);
    return value;
  });
}
