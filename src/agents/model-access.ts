import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findUrls } from '../process/confinement/config-formats.ts';
import type { Allowances } from '../process/confinement/confinement.ts';
import { locateInHome } from '../process/confinement/user-paths.ts';
import { formatEndpoint, getEndpoint } from '../process/network/policy.ts';
import type { AgentSetting } from './agent.ts';
import { userHomeOf } from './host-files.ts';
import { CLOUD_PROVIDERS, MODEL_PROVIDERS } from './model-providers.ts';

/** Where a host is told which model to call. */
export interface ModelSettings {
  /** The user's settings files, each with content that stands for a missing file. They may name any endpoint. */
  userFiles: Record<string, string>;
  /** Relative to the project. An agent may have written them, so they can only choose among the known providers. */
  projectFiles?: readonly string[];
  /** The provider ids of a host that has no choice of provider. */
  providerIds?: readonly string[];
  /** Hosts that it needs whichever the provider. */
  hosts?: readonly string[];
}

const PROVIDER_SETTING = /"defaultProvider"\s*:\s*"([^"]+)"|"(?:small_)?model"\s*:\s*"([^"/]+)\//g;
const ENDPOINT_SETTING = /(?:"(?:base_?url|url|httpUrl|api|endpoint)"\s*:\s*"|_BASE_URL=["']?)https?:[^"\s]+/gi;
const ENDPOINT_VARIABLE =
  /^(?:ANTHROPIC|OPENAI|AZURE_OPENAI|GEMINI|GOOGLE)_\w*BASE_URL$|^CODE_ASSIST_ENDPOINT$|^AWS_ENDPOINT_URL_BEDROCK/;

export function readTextIfPresent(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
}

/** Empty if the host will pick a provider itself. */
function findProviderIds(
  { projectFiles = [] }: ModelSettings,
  userText: string,
  { choice, root }: AgentSetting,
): string[] {
  if (choice.model && !choice.model.includes('/')) return [];
  const text = [userText, ...projectFiles.map((name) => readTextIfPresent(join(root, name)))].join('\n');
  const configured = [...text.matchAll(PROVIDER_SETTING)].map(([, id, prefix]) => id ?? prefix ?? '');
  return [...(choice.model?.split('/', 1) ?? []), ...configured];
}

/** The endpoints, variables and credential files with which a host reaches its model and the user's MCP servers. */
export function getModelAllowances(settings: ModelSettings, setting: AgentSetting): Allowances {
  const { env } = setting;
  const userText = Object.keys(settings.userFiles).map(readTextIfPresent).join('\n');
  const ids = settings.providerIds ?? findProviderIds(settings, userText, setting);
  // A cloud's credentials open more than its models, so a file in the project cannot select one.
  const userIds = settings.providerIds ?? findProviderIds({ userFiles: {} }, userText, setting);
  const providers = [
    ...MODEL_PROVIDERS.filter(({ idPattern }) => ids.length === 0 || ids.some((id) => idPattern.test(id))),
    ...CLOUD_PROVIDERS.filter(({ idPattern }) => userIds.some((id) => idPattern.test(id))),
  ];
  const words = new Set(userText.match(/\w+/g));
  const conventionalKeys = userIds.map((id) => `${id.toUpperCase().replaceAll('-', '_')}_API_KEY`);
  const variables = Object.keys(env).filter(
    (name) =>
      words.has(name) ||
      conventionalKeys.includes(name) ||
      providers.some(({ variablePattern }) => variablePattern.test(name)),
  );
  const endpointVariables = Object.keys(env).filter((name) => ENDPOINT_VARIABLE.test(name) || words.has(name));
  const urls = [...(userText.match(ENDPOINT_SETTING) ?? []), ...endpointVariables.map((name) => env[name] ?? '')];
  const keyFiles = [...userText.matchAll(/\{file:(~?\/[^}]+)\}/g)].map(([, path = '']) =>
    resolve(path.replace(/^~/, userHomeOf(env))),
  );
  return {
    hosts: [
      ...(settings.hosts ?? []),
      ...providers.flatMap(({ hosts }) => hosts.map((host) => `${host}:443`)),
      ...urls.flatMap(findUrls).map((url) => formatEndpoint(getEndpoint(url))),
    ],
    variables,
    paths: [
      ...Object.keys(settings.userFiles),
      ...keyFiles,
      ...providers.flatMap(({ credentialPaths = [] }) => credentialPaths.flatMap((name) => locateInHome(name, env))),
    ],
  };
}
