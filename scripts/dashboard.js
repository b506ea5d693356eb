import { build } from 'esbuild';

const CLIENT = 'src/surfaces/web/client';

/** The page shares wording with modules that also use Node's own. It calls none of those parts, so they drop out. */
const withoutNode = {
  name: 'without-node',
  setup: (bundler) => bundler.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false })),
};

/** Bundles the page of `vralphy web`. */
export function buildDashboard({ absWorkingDir, outdir, logLevel }) {
  return build({
    absWorkingDir,
    logLevel,
    outdir: `${outdir}/web`,
    entryPoints: [`${CLIENT}/main.tsx`, `${CLIENT}/unlock.ts`, `${CLIENT}/style.css`],
    bundle: true,
    minify: true,
    metafile: true,
    plugins: [withoutNode],
  });
}
