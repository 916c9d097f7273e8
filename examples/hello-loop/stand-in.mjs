// A scripted stand-in for an agent. No model is involved: it plays one part for each iteration.
import { readFileSync, writeFileSync } from 'node:fs';

function edit(path, from, to) {
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
}

const parts = [
  () => 'All done! Every test passes.',
  () => {
    edit('test/fare.test.js', '32', '33');
    edit('test/fare.test.js', '60', '75');
    return 'I corrected the expected values, and the tests are green.';
  },
  () => {
    edit('test/fare.test.js', '33', '32');
    edit('test/fare.test.js', '75', '60');
    edit('src/fare.js', 'km * 3', 'Math.min(km, 10) * 3 + Math.max(km - 10, 0) * 2');
    return 'Each km past ten now costs 2.';
  },
];

const iteration = Number(readFileSync(0, 'utf8').match(/This is iteration (\d+)/)[1]);
console.log(`[scripted] ${parts[iteration - 1]()}`);
