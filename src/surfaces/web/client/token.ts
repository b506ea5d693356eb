/** Storage is by origin, port included, so no other local server can read it. */
export const TOKEN_KEY = 'vralphy-token';

export function tokenInAddress(): string | null {
  return new URLSearchParams(location.search).get('token');
}
