import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fare } from '../src/fare.js';

test('a short ride costs 3 a km', () => assert.equal(fare(4), 12));
test('the eleventh km costs 2', () => assert.equal(fare(11), 32));
test('a long ride costs 2 a km past ten', () => assert.equal(fare(25), 60));
