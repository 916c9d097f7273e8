import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { type ConfigFormat, KEY_VALUE_FORMAT, PGPASS_FORMAT, XML_FORMAT } from './config-formats.ts';
import { getAccountHomeDirectory, locateInHome } from './user-paths.ts';

/** A tool's user or system configuration. The tool needs it, and it may hold credentials. */
export interface ConfigFile {
  path: string;
  text: string;
  format: ConfigFormat;
  /** The variable that makes the tool read this file from another path. */
  variable?: string;
  /** Whether the registries that it names are allowed. */
  isRegistrySource: boolean;
}

interface ConfigKind {
  /** Absolute, or relative to the home directory. The first is the one that `variable` replaces. */
  names: string[];
  variable?: string;
  format?: ConfigFormat;
  isRegistrySource?: false;
}

const CONFIG_KINDS: ConfigKind[] = [
  { names: ['.npmrc', '.config/pnpm/rc', 'Library/Preferences/pnpm/rc'], variable: 'npm_config_userconfig' },
  { names: [join(dirname(process.execPath), '../etc/npmrc'), '/etc/npmrc'], variable: 'npm_config_globalconfig' },
  { names: ['.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.config/.bunfig.toml'] },
  {
    names: ['.config/pip/pip.conf', '.pip/pip.conf', 'Library/Application Support/pip/pip.conf', '/etc/pip.conf'],
    variable: 'PIP_CONFIG_FILE',
  },
  { names: ['.config/uv/uv.toml', '/etc/uv/uv.toml'], variable: 'UV_CONFIG_FILE' },
  { names: ['/etc/xdg/pip/pip.conf', '.condarc', '.gemrc', '.bundle/config', '.cargo/config.toml', '.cargo/config'] },
  { names: ['.config/go/env', 'Library/Application Support/go/env'], variable: 'GOENV' },
  { names: ['.m2/settings.xml', '/etc/maven/settings.xml', '.nuget/NuGet/NuGet.Config'], format: XML_FORMAT },
  // Checks can write to ~/.gradle.
  { names: ['.gradle/gradle.properties'], isRegistrySource: false },
  { names: ['.gitconfig', '.config/git/config'], variable: 'GIT_CONFIG_GLOBAL', isRegistrySource: false },
  { names: ['.curlrc', '.wgetrc'], isRegistrySource: false },
  { names: ['.pgpass'], variable: 'PGPASSFILE', format: PGPASS_FORMAT },
];

function readIfPossible(path: string): string | null {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : null;
  } catch {
    // The command cannot read it either.
    return null;
  }
}

/** The configuration files that exist for the user whose environment is `env`. */
export function readConfigFiles(env: NodeJS.ProcessEnv): ConfigFile[] {
  const accountHome = getAccountHomeDirectory();
  return CONFIG_KINDS.flatMap(({ names, variable = '', format = KEY_VALUE_FORMAT, isRegistrySource = true }) => {
    const override = env[variable] || env[variable.toUpperCase()];
    const paths = [
      ...(override && isAbsolute(override) ? [override] : []),
      ...names.flatMap((name) => (isAbsolute(name) ? name : locateInHome(name, env))),
      // The JVM takes the home directory from the account, whatever HOME says.
      ...names.flatMap((name) => (accountHome && !isAbsolute(name) ? join(accountHome, name) : [])),
    ];
    return [...new Set(paths)].flatMap((path, index) => {
      const text = readIfPossible(path);
      return text === null
        ? []
        : { path, text, format, isRegistrySource, variable: index === 0 ? variable : undefined };
    });
  });
}
