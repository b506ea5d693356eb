import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export interface Pages {
  dashboard: string;
  /** For a request without the token. Its script reloads with the token that this browser has stored, if any. */
  locked: string;
  /** The Content Security Policy, under which nothing runs or loads but what these two pages hold. */
  policy: string;
}

const LOCKED = `<main class="empty"><h1>This address lacks the dashboard's token</h1>
<p>Open the whole address that <code>vralphy web</code> printed. It is new each time that the command starts.</p></main>`;

/** Each page has its script and style inline, so that the server never serves a file. */
export function loadPages(): Pages {
  const built = (name: string) => readFileSync(new URL(`web/${name}`, import.meta.url), 'utf8');
  const allowed = (text: string) => `'sha256-${hash('sha256', text, 'base64')}'`;
  const [style, main, unlock] = [built('style.css'), built('main.js'), built('unlock.js')];
  const page = (body: string, script: string) => `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>vralphy</title><link rel="icon" href="data:,"><style>${style}</style></head>
<body>${body}<script>${script}</script></body></html>`;
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(main)} ${allowed(unlock)}`,
    `style-src ${allowed(style)}`,
    "connect-src 'self'",
    'img-src data: blob:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ];
  return {
    dashboard: page('<noscript>The dashboard needs JavaScript.</noscript>', main),
    locked: page(LOCKED, unlock),
    policy: policy.join('; '),
  };
}
