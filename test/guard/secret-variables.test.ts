import { expect, test } from 'vitest';
import { isSecretVariable } from '../../src/guard/secret-variables.ts';
import { redact } from '../../src/guard/secrets.ts';
import { fake, noise } from '../support/secrets.ts';

const SECRET_NAMES = `MAILGUN_KEY SECRET_KEY_BASE SMTP_PASS GH_PAT SENTRY_DSN DEPLOY_WEBHOOK mailgun_key stripeSecretKey
  PGPASSWORD MYSQL_PWD SSHPASS API_KEY_2 TOKEN_PRODUCTION RAILS_MASTER_KEY APP_KEY npm_config__authToken NPM_CONFIG__AUTH
  TF_VAR_db_password TF_TOKEN_app_terraform_io SESSION_COOKIE GPG_PRIVATE_KEY JWT_SECRET HASH_SALT WEBHOOK_SECRET
  BW_SESSION OP_SESSION_work OTEL_EXPORTER_OTLP_HEADERS KUBECONFIG_DATA BUNDLE_GEMS__EXAMPLE__COM`;

test.each(SECRET_NAMES.split(/\s+/))('%s is secret by name, and its value is redacted', (name) => {
  const value = noise(24);
  expect(isSecretVariable(name, value)).toBe(true);
  expect(redact(`got ${value}.`, { [name]: value })).toBe(`got [redacted value of ${name}].`);
});

test.each([
  fake.githubToken,
  `postgres://app:${fake.password}@db.internal/app`,
  `Server=db;User Id=app;Password=${fake.password};`,
  `https://hooks.slack.com/services/T0123/B0123/${noise(24)}`,
  `https://discord.com/api/webhooks/123456789012345678/${noise(60)}`,
  `https://acme.webhook.office.com/webhookb2/${noise(32)}`,
  `https://files.test/backup?sv=2024-11-04&sig=${noise(44)}`,
  `https://chat.internal/hooks/${noise(26)}`,
  `https://${noise(32)}@o1.ingest.sentry.io/12`,
])('%s is secret under any name', (value) => expect(isSecretVariable('TARGET', value)).toBe(true));

test.each([
  ['PWD', '/home/dev/app'],
  ['OLDPWD', 'C:\\Users\\dev'],
  ['PATH', `/opt/sk-${noise(24)}/bin:/usr/bin`],
  ['SSH_AUTH_SOCK', '/tmp/ssh-a1b2c3/agent.1'],
  ['GOOGLE_APPLICATION_CREDENTIALS', './service-account.json'],
  ['STRIPE_PUBLIC_KEY', noise(24)],
  ['NEXT_PUBLIC_MAPS_API_KEY', noise(24)],
  ['KEYBOARD', 'us-international'],
  ['BUILD_CACHE_KEY', noise(40)],
  ['GIT_CONFIG_KEY_0', 'safe.directory'],
  ['GPG_KEY', noise(40)],
  ['MAX_TOKENS', '200000'],
  ['TOKENIZERS_PARALLELISM', 'false'],
  ['ACCESS_TOKEN_TTL', '3600'],
  ['OAUTH_TOKEN_URL', 'https://login.internal/oauth/token'],
  ['GIT_AUTHOR_NAME', 'Test Author'],
  ['GIT_ASKPASS', 'ksshaskpass'],
  ['BYPASS', 'everything'],
  ['WEBHOOK_URL', 'http://localhost:3000/hook'],
  ['DATABASE_DSN', 'postgres://app@localhost/test'],
  ['DOCS', 'https://git.internal/app/src/hooks/useOauth2TokenRefresher.ts'],
  ['API_TOKEN', ''],
  ['KUBECONFIG', '/etc/kube/config'],
  ['CORS_HEADERS', 'Content-Type,Authorization'],
  ['BUNDLE_BUILD__NOKOGIRI', '--use-system-libraries'],
])('%s=%s is not secret', (name, value) => expect(isSecretVariable(name, value)).toBe(false));

test('the password of a URL variable is redacted where it is printed alone', () => {
  const env = { DATABASE_URL: `postgres://app:${fake.password}@db.internal/app` };
  expect(redact(`login failed for ${fake.password}`, env)).toBe('login failed for [redacted value of DATABASE_URL]');
});
