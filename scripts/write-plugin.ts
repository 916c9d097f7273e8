import { BY_NAME } from '../src/hosts/setup/invocation.ts';
import { MARKETPLACE, pluginManifests } from '../src/hosts/setup/plugin.ts';
import { writeFiles } from './pi-package.ts';

writeFiles('.', MARKETPLACE);
writeFiles('plugin', pluginManifests(BY_NAME));
