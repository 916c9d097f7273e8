import type { Confinement } from '../../process/confinement/confinement.ts';
import type { Toolbox } from '../toolbox.ts';
import type { Authority } from './authority.ts';
import type { SecretPlaceholders } from './secret-placeholders.ts';

/** What one agent's file tools and shell work with. */
export interface Workbench {
  authority: Authority;
  /** It has no sandbox only where the user has chosen to do without. */
  confinement: Confinement;
  /** For commands, before `confinement` withholds its secrets. */
  env: NodeJS.ProcessEnv;
  placeholders: SecretPlaceholders;
  signal: AbortSignal;
  recording: Toolbox['recording'];
}
