import { findSecrets } from '../../guard/secrets.ts';
import { isLoopback, parseProxyUrl, parseUrl } from '../network/policy.ts';

export interface RegistrySettings {
  urls: URL[];
  proxy?: URL;
}

/** How to read one kind of configuration file. */
export interface ConfigFormat {
  /** The text without credentials and without proxy settings, which the gateway applies from outside the sandbox. */
  redact(text: string, keepsProxy: boolean): string;
  hasCredentials(text: string): boolean;
  parseRegistries(text: string): RegistrySettings;
}

const COMMENT = /^\s*[#;]/;
const CREDENTIAL_KEY =
  /(?:_auth|authident|token|passw(?:or)?d|pass(?:phrase)?|secret|(?:api|secret|signing|access)[-_.]?key|extraheader)$/i;
const PROXY_KEY = /(?<!no[-_]?|go)proxy$/i;
const REGISTRY_KEY = /registry|registries|index|^url$|mirror|links|channel|sources|^go(?:proxy|sumdb)$/i;

export function removeUrlCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/"'<>]*@/g, '$1');
}

export function findUrls(text: string): URL[] {
  return (text.match(/https?:\/\/[^\s"'<>,|]+/g) ?? []).flatMap((match) => parseUrl(match) ?? []);
}

/** Splits `key=value`, `key: value` and Yarn's `key "value"`. The key is empty on a line that continues a list. */
function splitSetting(line: string): { key: string; value: string } {
  const [, key = '', value = line] =
    /^[\s#;]*["']?([^\s="']+?)["']?(?:\s*=|:(?=\s|$)|\s(?=\s*["\w]))(.*)$/.exec(line) ?? [];
  return /^-$|^https?:/.test(key) ? { key: '', value: line } : { key, value: value.trim().replace(/^["']|["']$/g, '') };
}

function redactLine(line: string, keepsProxy: boolean): string {
  const { key, value } = splitSetting(line);
  if (PROXY_KEY.test(key) && !keepsProxy) return '';
  const redacted = removeUrlCredentials(line);
  const isCredential = CREDENTIAL_KEY.test(key) || value.includes('PRIVATE KEY');
  // Bundler keeps `user:password` under the name of the registry's host.
  const isLogin = key.startsWith('BUNDLE_') && /^[^\s:/]+:[^\s/]+$/.test(value);
  if (!isCredential && !isLogin && findSecrets(redacted).length === 0) return redacted;
  // In YAML, removing a mapping's only key would turn the mapping into null.
  return line.includes(`${key}: `) && key ? `${line.slice(0, line.indexOf(`${key}: `))}${key}: ""` : '';
}

/** INI, TOML, YAML, Java properties and environment files, as far as each has one setting on a line. */
export const KEY_VALUE_FORMAT: ConfigFormat = {
  redact: (text: string, keepsProxy: boolean): string =>
    text.replace(/[^\r\n]+/g, (line) => redactLine(line, keepsProxy)),
  hasCredentials: (text: string): boolean => KEY_VALUE_FORMAT.redact(text, true) !== text,
  parseRegistries(text: string): RegistrySettings {
    const settings: RegistrySettings = { urls: [] };
    let currentKey = '';
    for (const line of text.split(/\r?\n/).filter((candidate) => !COMMENT.test(candidate))) {
      const { key, value } = splitSetting(line);
      currentKey = key || currentKey;
      if (PROXY_KEY.test(key) && !/^(?:false|null)$/.test(value)) settings.proxy ??= parseProxyUrl(value);
      else if (REGISTRY_KEY.test(currentKey)) settings.urls.push(...findUrls(value));
    }
    return settings;
  },
};

const XML_COMMENT = /<!--[\s\S]*?-->/g;

function getElementText(xml: string, name: string): string | undefined {
  return new RegExp(`<${name}>([^<]*)<`).exec(xml)?.[1]?.trim();
}

/** Maven's settings.xml and NuGet.Config. */
export const XML_FORMAT: ConfigFormat = {
  redact(text: string, keepsProxy: boolean): string {
    return removeUrlCredentials(text.replace(XML_COMMENT, ''))
      .replace(/<(server|packageSourceCredentials|apikeys)>[\s\S]*?<\/\1>/g, '')
      .replace(/<proxy>[\s\S]*?<\/proxy>/g, (proxy) => (keepsProxy ? proxy : ''))
      .replace(/<([\w.-]+)>[^<]+/g, (element, name: string) => (CREDENTIAL_KEY.test(name) ? `<${name}>` : element));
  },
  hasCredentials: (text: string): boolean => XML_FORMAT.redact(text, true) !== text.replace(XML_COMMENT, ''),
  parseRegistries(text: string): RegistrySettings {
    const xml = text.replace(XML_COMMENT, '');
    const urls = (xml.match(/<url>[^<]*|\bvalue="[^"]*/g) ?? []).flatMap(findUrls);
    const active = xml.match(/<proxy>[\s\S]*?<\/proxy>/g)?.find((proxy) => getElementText(proxy, 'active') !== 'false');
    const [host, port = '8080', username = '', password = ''] = ['host', 'port', 'username', 'password'].map((name) =>
      getElementText(active ?? '', name),
    );
    const proxy = parseProxyUrl(host && `${host}:${port}`);
    return { urls, proxy: proxy && Object.assign(proxy, { username, password }) };
  },
};

/** PostgreSQL's password file keeps the lines for this machine, so that a local database stays usable. */
export const PGPASS_FORMAT: ConfigFormat = {
  redact: (text: string): string =>
    text.replace(/[^\r\n]+/g, (line) => (isLoopback(line.split(':', 1)[0] ?? '') ? line : '')),
  hasCredentials: (text: string): boolean => PGPASS_FORMAT.redact(text, true) !== text,
  parseRegistries: (): RegistrySettings => ({ urls: [] }),
};
