import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build } from 'esbuild';

await build({
  entryPoints: ['src/engine.ts'],
  outfile: 'dist/engine.cjs',
  bundle: true,
  platform: 'node',
  target: 'node20.20',
  packages: 'external',
});
const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('src/workflow.ts'),
  logger: new DefaultLogger('ERROR'),
});
writeFileSync('dist/workflow.js', code);
