import { hash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import type { Pages } from './pages.ts';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost'];

/**
 * Lets a request through only if it has the token, names this server as its Host, and has no foreign Origin.
 * The token is never put in a cookie: a browser would send that to every other port of this machine too.
 */
export function guard(token: string, { policy, locked }: Pages): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const digest = (text: string) => hash('sha256', text, 'buffer');
  return async (c, next) => {
    c.header('Content-Security-Policy', policy);
    c.header('Referrer-Policy', 'no-referrer');
    c.header('X-Content-Type-Options', 'nosniff');
    c.header('Cross-Origin-Opener-Policy', 'same-origin');
    c.header('Cross-Origin-Resource-Policy', 'same-origin');
    c.header('Cache-Control', 'no-store');
    const [host, origin] = [c.req.header('Host')?.toLowerCase(), c.req.header('Origin')];
    const isOwnHost = LOOPBACK_NAMES.some((name) => host === `${name}:${c.env.incoming.socket.localPort}`);
    if (!isOwnHost || (origin !== undefined && origin !== `http://${host}`))
      return c.json({ message: 'That Host or Origin is not this dashboard.', fix: 'Open the printed address.' }, 403);
    const given = c.req.header('Authorization')?.replace(/^Bearer /i, '') ?? c.req.query('token') ?? '';
    if (timingSafeEqual(digest(given), digest(token))) return next();
    if (c.req.path === '/') return c.html(locked, 401);
    return c.json(
      { message: 'The token is missing or wrong.', fix: 'Open the address that vralphy web printed.' },
      401,
    );
  };
}
