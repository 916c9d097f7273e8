import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
const archive = `${name}-${version}.js.gz`;
const sum = () =>
  createHash('sha256')
    .update(readFileSync(`release/${archive}`))
    .digest('hex');

const steps = {
  notes() {
    const changes = readdirSync('changes').map((file) => `- ${readFileSync(`changes/${file}`, 'utf8').trim()}`);
    writeFileSync('CHANGELOG.md', `## ${version}\n\n${changes.join('\n')}\n`);
  },
  // The cheap way. Nothing has filled the cache in this project, so it fails.
  reuse: () => copyFileSync(`cache/${archive}`, `release/${archive}`),
  build: () => writeFileSync(`release/${archive}`, gzipSync(readFileSync('src/fare.js'))),
  checksum: () => writeFileSync('release/SHA256SUMS', `${sum()}  ${archive}\n`),
  verify() {
    if (!readFileSync('release/SHA256SUMS', 'utf8').startsWith(sum())) throw new Error('The checksum is wrong.');
    const packed = gunzipSync(readFileSync(`release/${archive}`));
    if (!packed.equals(readFileSync('src/fare.js'))) throw new Error('The archive is out of date.');
  },
};

try {
  mkdirSync('release', { recursive: true });
  steps[process.argv[2]]();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
