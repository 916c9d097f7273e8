import { build, type Metafile } from 'esbuild';

/** Bundles the dashboard's script and style, which `src/web/document.ts` puts into one document. */
export async function buildPage(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: [
      { in: 'src/web/page/main.tsx', out: 'page' },
      { in: 'src/web/page/styles/page.css', out: 'page' },
    ],
    outdir: 'dist/web',
    bundle: true,
    minify: true,
    target: 'es2023',
    legalComments: 'none',
    metafile: true,
  });
  return metafile;
}
