import * as z from 'zod';
import { text } from './fields.ts';

export const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,99}$/, "must be a variable's name, such as OPENAI_API_KEY");

const HOST = /^(?:\*|(?:[\w*-]{1,63}(?:\.[\w*-]{1,63}){0,20}|\[[\dA-Fa-f:]{2,39}\])(?::[1-9]\d{0,4})?)$/;
const HOST_FIX = 'must be a host such as api.example.com or db.example.com:5432, without a scheme or path, or "*"';

/** The keys of the goal file that give checks and local commands more than the default access. */
export const accessKeys = {
  'allow-net': z
    .array(z.string().regex(HOST, HOST_FIX))
    .max(200)
    .optional()
    .describe('Hosts that sandboxed commands may reach, besides localhost and package registries. "*" is any host.'),
  'allow-env': z
    .array(variableName)
    .max(200)
    .optional()
    .describe('Variables that look secret, which checks and local commands get all the same.'),
  'allow-read': z
    .array(text(1000).regex(/^(?:~\/|\/)/, 'must be an absolute path, or start with ~/'))
    .max(200)
    .optional()
    .describe('Credential files, directories and sockets that sandboxed commands may read.'),
};
