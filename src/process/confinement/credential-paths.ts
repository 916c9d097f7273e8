import { existsSync, readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { getAccountHomeDirectory, locateInHome } from './user-paths.ts';

/** Files and directories in a home directory that hold credentials, or lead to a process that does. */
const NAMES_IN_HOME = [
  // Keys, keyrings and password managers
  '.ssh .gnupg .pki .password-store .local/share/keyrings .local/share/kwalletd .config/sops .config/age .vault-token',
  '.config/op .op .1password .config/1Password .config/Bitwarden .bitwarden-ssh-agent.sock .config/keepassxc .keychain',
  '.env .env.local .envrc .secrets .authinfo .authinfo.gpg .Xauthority Library/Keychains',
  // Clouds and deployment
  '.aws .azure .config/gcloud .gsutil .boto .s3cfg .oci .kube .minikube .config/helm .config/doctl .config/hcloud',
  '.terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .config/rclone .mc .databrickscfg .dbt',
  '.fly/config.yml .config/netlify .netlify .local/share/com.vercel.cli .wrangler .config/.wrangler .cloudflared',
  '.config/configstore .config/stripe .supabase .railway .doppler .sentryclirc .snowflake .snowsql .kaggle .config/ngrok',
  '.cache/huggingface/token .cache/huggingface/stored_tokens .huggingface .config/openstack .config/argocd .ansible/cp',
  // Containers
  '.docker .dockercfg .config/containers/auth.json .local/share/containers/podman/machine .colima .lima .orbstack/run',
  // Source hosts and package registries
  '.netrc _netrc .git-credentials .config/git/credentials .git-credential-cache .cache/git/credential .config/gh',
  '.config/hub .config/glab-cli .subversion/auth .pypirc .config/pypoetry/auth.toml .local/share/uv/credentials',
  '.local/share/python_keyring .cargo/credentials .cargo/credentials.toml .m2/settings-security.xml .gem/credentials',
  '.local/share/gem/credentials .composer/auth.json .config/composer/auth.json .ivy2/.credentials .sbt/.credentials',
  '.config/dart/pub-credentials.json .hex/hex.config .my.cnf .mylogin.cnf .pg_service.conf',
  // Agent hosts
  '.claude .claude.json .claude.json.backup .config/claude .config/anthropic .codex .gemini .pi .copilot .cursor .qwen',
  '.config/github-copilot .config/cursor .config/opencode .local/share/opencode .continue .codeium .aider.conf.yml',
  // Browsers, mail and editors
  '.mozilla .config/mozilla .thunderbird .config/google-chrome .config/google-chrome-beta .config/chromium .var/app',
  '.config/BraveSoftware .config/microsoft-edge .config/vivaldi .config/opera snap/firefox snap/chromium .config/Slack',
  '.config/discord .config/Code .config/Cursor .msmtprc .muttrc Library/Cookies Library/Safari Library/Mail',
  // Shell history and start-up files
  '.bash_history .zsh_history .zhistory .zsh_sessions .bash_sessions .sh_history .history .local/share/fish .viminfo',
  '.local/share/atuin .python_history .node_repl_history .psql_history .mysql_history .sqlite_history .rediscli_history',
  '.bashrc .bash_profile .bash_login .bash_aliases .bashrc.d .profile .zshrc .zshrc.local .zshenv .zprofile .zlogin',
  '.kshrc .cshrc .tcshrc .config/fish .config/nushell .config/powershell .config/environment.d .pam_environment',
]
  .flatMap((line) => line.split(' '))
  .concat(
    ['Google/Chrome', 'Chromium', 'Firefox', 'BraveSoftware', 'Microsoft Edge', 'Arc', 'Code', 'Cursor', 'Claude'].map(
      (name) => `Library/Application Support/${name}`,
    ),
    'Library/Group Containers/2BUA8C4S2C.com.1password',
    'Library/Containers/com.docker.docker',
  );

/** Variables that point to such a file, directory or socket. */
const PATH_VARIABLES = [
  'SSH_AUTH_SOCK GPG_AGENT_INFO GNUPGHOME PASSWORD_STORE_DIR SOPS_AGE_KEY_FILE XAUTHORITY HISTFILE NETRC TMUX NVIM',
  'AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR AZURE_FEDERATED_TOKEN_FILE',
  'CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_HOST CONTAINER_HOST',
  'REGISTRY_AUTH_FILE GH_CONFIG_DIR CLAUDE_CONFIG_DIR CODEX_HOME PI_CODING_AGENT_DIR COPILOT_HOME OPENCODE_CONFIG',
  'DBUS_SESSION_BUS_ADDRESS VSCODE_IPC_HOOK_CLI VSCODE_GIT_IPC_HANDLE',
].flatMap((line) => line.split(' '));
const CREDENTIAL_FILE_VARIABLE = /(?:TOKEN|SECRET|PASSWORD|CREDENTIALS|(?:API|PRIVATE)_KEY)_(?:FILE|PATH)$/;

const SYSTEM_PATHS = ['/etc/shadow', '/etc/ssl/private', '/etc/kubernetes', '/etc/rancher', '/var/run/docker.sock'];

/** Key agents, container engines, terminal multiplexers, editors and displays, by the socket's name or its directory's. */
const SERVICE_SOCKET =
  /\/(?:\.X11-unix|S\.gpg-agent|ssh|agent|gpg|keyring|docker|podman|containerd|dbus|tmux|zellij|kitty|wezterm|vscode|nvim|emacs\d*)\b[^/]*(?:\/[^/]+)?$/i;

function listServiceSockets(): string[] {
  if (!existsSync('/proc/net/unix')) return [];
  // 00010000 is the flag of a listening socket. All of /run is hidden anyway.
  const rows = readFileSync('/proc/net/unix', 'utf8').matchAll(/^\S+ \S+ \S+ 00010000 \S+ \S+ +\d+ (\/(?!run\/).*)$/gm);
  return [...rows].flatMap(([, path = '']) => (SERVICE_SOCKET.test(path) ? path : []));
}

/** The absolute paths in a value such as `a:b`, `unix:///a` or `/a,1,0`. */
export function parsePathVariable(value: string): string[] {
  const parts = value.replace(/^unix:(?:\/\/|path=)/, '').split(delimiter);
  return parts
    .map((part) => part.replace(/,.*/, ''))
    .filter((part) => isAbsolute(part) && !/^\/(?:\/|dev\/)/.test(part));
}

/** The credential files, directories and sockets that exist for the user whose environment is `env`. */
export function listCredentialPaths(env: NodeJS.ProcessEnv): string[] {
  const accountHome = getAccountHomeDirectory();
  const variables = Object.keys(env).filter(
    (name) => PATH_VARIABLES.includes(name) || CREDENTIAL_FILE_VARIABLE.test(name),
  );
  const paths = [
    ...NAMES_IN_HOME.flatMap((name) => [...locateInHome(name, env), ...(accountHome ? [join(accountHome, name)] : [])]),
    ...variables.flatMap((name) => parsePathVariable(env[name] ?? '')),
    ...SYSTEM_PATHS,
    ...listServiceSockets(),
  ];
  return [...new Set(paths)].filter((path) => existsSync(path));
}
