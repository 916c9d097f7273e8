import { type Destination, getEndpoint, parseProxyUrl, type Registries } from '../network/policy.ts';
import type { ConfigFile } from './config-files.ts';
import { findUrls } from './config-formats.ts';
import { PACKAGE_MANAGERS, queryDefaultHosts } from './default-registries.ts';

const REGISTRY_VARIABLE =
  /^(?:npm_config_.*registry|(?:YARN|BUN_CONFIG|COREPACK)_\w*REGISTRY\w*|(?:PIP|UV)_\w*(?:INDEX|INDEX_URL|FIND_LINKS)|GOPROXY|GOSUMDB|CARGO_REGISTRIES_\w+_INDEX|RUSTUP_DIST_SERVER|MVNW_REPOURL)$/i;
const TOOL_PROXY_VARIABLE = /^(?:npm_config_(?:https_)?proxy|YARN_HTTPS?_PROXY|PIP_PROXY|CARGO_HTTP_PROXY)$/i;

/** Whether a variable selects a registry or a proxy. Its URL is of use even without the credentials in it. */
export function isRouteVariable(name: string): boolean {
  return REGISTRY_VARIABLE.test(name) || TOOL_PROXY_VARIABLE.test(name) || /^(?:https?|all)_proxy$/i.test(name);
}

/** The registries that `env` and the user's `files` name, and the defaults of the installed package managers. */
export function getRegistries(env: NodeJS.ProcessEnv, files: readonly ConfigFile[], project: string): Registries {
  const sources = [
    ...Object.entries(env).flatMap(([name, value = '']) => {
      if (TOOL_PROXY_VARIABLE.test(name)) return { name, urls: [], proxy: parseProxyUrl(value) };
      return REGISTRY_VARIABLE.test(name) ? { name, urls: findUrls(value), proxy: undefined } : [];
    }),
    ...files.flatMap(({ path, text, format, isRegistrySource }) =>
      isRegistrySource ? { name: path.split('/').slice(-2).join('/'), ...format.parseRegistries(text) } : [],
    ),
  ];
  const getToolProxy = (configPattern: RegExp | undefined): URL | undefined =>
    sources.find(({ name, proxy }) => proxy && configPattern?.test(name))?.proxy;
  return {
    configured: sources.flatMap(({ name, urls, proxy }) => {
      const tool = PACKAGE_MANAGERS.find(({ configPattern }) => configPattern.test(name));
      return urls.map((url) => ({ ...getEndpoint(url), proxy: proxy ?? getToolProxy(tool?.configPattern) }));
    }),
    proxies: sources.flatMap(({ proxy }) => proxy ?? []),
    async findDefault(host: string): Promise<Destination | null> {
      for (const manager of PACKAGE_MANAGERS) {
        const hosts = await queryDefaultHosts(manager, env, project);
        if (hosts.includes(host)) return { host, port: 443, proxy: getToolProxy(manager.configPattern) };
      }
      return null;
    },
  };
}
