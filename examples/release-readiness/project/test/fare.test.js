import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fare } from '../src/fare.js';

test('a km costs 3', () => assert.equal(fare(4), 12));
test('past ten km, a km costs 2', () => assert.equal(fare(12), 34));
