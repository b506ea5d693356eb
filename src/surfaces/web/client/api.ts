import { useEffect, useState } from 'preact/hooks';
import { UserError } from '../../../errors.ts';
import { TOKEN_KEY, tokenInAddress } from './token.ts';

type Query = Record<string, string | number | boolean | undefined>;

const token = tokenInAddress() ?? '';

/** Takes the token out of the address bar, and keeps it for a reload. */
export function storeToken(): void {
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', `/${location.hash}`);
}

export function queryOf(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return new URLSearchParams(given).toString();
}

export function openEvents(query: Query): EventSource {
  return new EventSource(`/api/events?${queryOf({ ...query, token })}`);
}

export async function request<Data>(path: string, query: Query, init: RequestInit = {}): Promise<Data> {
  return (await respond(path, query, init)).json();
}

/** A picture is fetched like any other answer, so that the token is in no address that the browser would keep. */
export async function requestPicture(path: string): Promise<Blob> {
  return (await respond('picture', { path })).blob();
}

async function respond(path: string, query: Query, init: RequestInit = {}): Promise<Response> {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const response = await fetch(`/api/${path}?${queryOf(query)}`, { ...init, headers }).catch(() => {
    throw new UserError('The dashboard does not answer.', 'See whether vralphy web is still running.');
  });
  if (response.ok) return response;
  const { message, fix }: UserError = await response.json();
  throw new UserError(message, fix);
}

export interface Fetched<Data> {
  data?: Data;
  error?: UserError;
}

/** Fetches again when the query or `version` changes, one request at a time. The old answer shows until then. */
export function useFetched<Data>(path: string, query: Query, version?: unknown): Fetched<Data> {
  const wanted = JSON.stringify([path, query, version]);
  const [fetched, setFetched] = useState<Fetched<Data> & { answers?: string }>({});
  const [isAsking, setIsAsking] = useState(false);
  useEffect(() => {
    if (isAsking || fetched.answers === wanted) return;
    setIsAsking(true);
    void request<Data>(path, query)
      .then(
        (data) => ({ data }),
        (error: UserError) => ({ error }),
      )
      .then((outcome) => {
        setFetched({ ...outcome, answers: wanted });
        setIsAsking(false);
      });
  }, [wanted, isAsking, fetched]);
  return fetched;
}
