export { describeProtection } from './describe.ts';
export type { Role } from './model.ts';
export { withParts } from './parts/with-parts.ts';
export { rolesOf } from './roles.ts';
