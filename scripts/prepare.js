// Builds on `npm ci`, and on an install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// `npx thalweg` in a clone asks for this on every call.
if (process.env.npm_command !== 'exec' || !existsSync('dist')) {
  execSync('npm run -s build', { stdio: 'inherit' });
}
