import { writeFileSync } from 'node:fs';
import { toJSONSchema } from 'zod';
import { contractSchema } from '../src/goal/contract/contract.ts';

const schema = toJSONSchema(contractSchema, { io: 'input', target: 'draft-7' });
writeFileSync('schema/goal.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
