const NO_PROXY = 'localhost,127.0.0.1,::1';
const URL_VARIABLES = [
  ...['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]),
  ...['npm_config_proxy', 'npm_config_https_proxy', 'YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY', 'CARGO_HTTP_PROXY'],
];

/** The variables that route HTTP clients and build tools through the proxy on a loopback `port`. */
export function getProxyVariables(port: number, env: NodeJS.ProcessEnv): Record<string, string> {
  // The JVM ignores the variables. Maven 3.9 and 4 each need a switch before they read its properties.
  const jvmOptions = [
    ...['http', 'https'].flatMap((scheme) => [`-D${scheme}.proxyHost=127.0.0.1`, `-D${scheme}.proxyPort=${port}`]),
    '-Daether.connector.http.useSystemProperties=true',
    '-Daether.transport.apache.useSystemProperties=true',
  ].join(' ');
  return Object.fromEntries([
    ...URL_VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`]),
    ...['no_proxy', 'NO_PROXY', 'npm_config_noproxy'].map((name) => [name, NO_PROXY]),
    ...['MAVEN_OPTS', 'GRADLE_OPTS', 'SBT_OPTS'].map((name) => [name, `${env[name] ?? ''} ${jvmOptions}`.trim()]),
  ]);
}
