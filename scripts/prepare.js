// Builds on `npm ci`, and on an install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For `npm install -g` from git, npm installs no build tools, and links to a clone that it then deletes.
if (process.env.npm_config_global === 'true' && !existsSync('node_modules')) {
  console.error(
    'npm cannot build this in a global install. Use: npm install -g "$(npm pack --silent URL_OR_FOLDER)"',
  );
  process.exit(1);
}

// `npx thalweg` in a clone asks for this on every call.
if (process.env.npm_command !== 'exec' || !existsSync('dist')) {
  execSync('npm run -s build', { stdio: 'inherit' });
}
