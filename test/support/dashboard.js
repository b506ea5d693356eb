import { expect } from 'vitest';

/** Starts `vralphy web` in a project. `ask` sends a request with the token, and gives its status and JSON. */
export async function dashboard(p, args = [], options = {}) {
  const process = p.run(['web', ...args], options);
  await expect.poll(() => process.text.stdout).toContain('\n');
  const url = new URL(process.text.stdout);
  const token = url.searchParams.get('token');
  async function ask(path, action) {
    const sending = action === undefined ? {} : { method: 'POST', body: JSON.stringify(action) };
    const response = await fetch(new URL(path, url), { headers: { Authorization: `Bearer ${token}` }, ...sending });
    return { status: response.status, body: await response.json() };
  }
  return { process, url, token, ask };
}
