/** The grammars that ship with vralphy, and the files that each reads. scripts/build.js copies their `.wasm` files. */
export const GRAMMARS = {
  javascript: /\.(?:[cm]?js|jsx)$/,
  typescript: /\.[cm]?ts$/,
  tsx: /\.tsx$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  java: /\.java$/,
};

export type Grammar = keyof typeof GRAMMARS;

export function grammarOf(path: string): Grammar | undefined {
  return (Object.keys(GRAMMARS) as Grammar[]).find((grammar) => GRAMMARS[grammar].test(path));
}
