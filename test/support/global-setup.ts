import { execSync } from 'node:child_process';

// Tests run the built command, as users do.
export default function build() {
  execSync('npm run -s build', { stdio: 'inherit' });
}
