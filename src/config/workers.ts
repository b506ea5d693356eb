/** The most that a parallel build may have. */
export const MOST_WORKERS = 64;
