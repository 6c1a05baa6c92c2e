// Builds on `npm ci`, and on an install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const npm = (command) => execSync(`npm ${command} --global=false`, { stdio: 'inherit' });

// `npx thalweg` in a clone asks for this on every call.
if (process.env.npm_command !== 'exec' || !existsSync('dist')) {
  // With -g, npm leaves the build's tools out.
  if (!existsSync('node_modules/tsdown')) npm('ci --include=dev --ignore-scripts');
  npm('run -s build');
}
