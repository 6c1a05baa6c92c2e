import { once } from 'node:events';
import { wholeNumber } from '../../core/checks.js';
import { invalid } from '../../core/errors.js';
import { errorCode } from '../files.js';
import { startThread } from '../threads/start.js';

/** Serves the live report of the study at `path`, to this machine alone. Port 0 is any free one. */
export async function watch(
  path: string,
  port: number,
): Promise<{ url: string; close(): Promise<unknown> }> {
  wholeNumber('The port', port, 0, 65_535);
  const thread = startThread('watch-thread', { workerData: { path, port } });
  const exited = new Promise((resolve) => thread.once('exit', resolve));
  const [bound] = await once(thread, 'message').catch((error) => {
    throw invalid(
      'The port',
      port,
      `it cannot be used (${errorCode(error) ?? error.message}). Name another, or leave it out.`,
    );
  });
  // Losing the page is no reason to lose the run.
  thread.on('error', () => {});
  return {
    url: `http://127.0.0.1:${bound}/`,
    close() {
      thread.postMessage('ended');
      return exited;
    },
  };
}
