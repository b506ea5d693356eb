export interface Diagnosis {
  name: string;
  /** `skipped`: it depends on something that has a problem. */
  status: 'ok' | 'warning' | 'problem' | 'skipped';
  detail: string;
  fix: string | null;
}

export type Finding = Omit<Diagnosis, 'name'>;

export const ok = (detail: string): Finding => ({ status: 'ok', detail, fix: null });
export const skipped = (detail: string): Finding => ({ status: 'skipped', detail, fix: null });
export const warning = (detail: string, fix: string | null): Finding => ({ status: 'warning', detail, fix });
