// Every suite has the same fault: past ten km each km should cost 2, and costs 3.
export const FARE = 'exports.fare = (km) => km * 3;\n';
export const FIXED = 'exports.fare = (km) => km * 3 - Math.max(0, km - 10);';
export const FIX = `echo '${FIXED}' > src/fare.js`;

export const HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const { fare } = require('../src/fare.js');
`;

export const TESTS = `${HEAD}test('short', () => assert.equal(fare(2), 6));
test('long', () => assert.equal(fare(12), 34));
`;

export const ASSERTIONS = `const assert = require('node:assert');
const { fare } = require('../src/fare.js');
assert.equal(fare(2), 6);
assert.equal(fare(12), 34);
`;
