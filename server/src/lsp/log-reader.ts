// A bundle of its own, which is also its own worker: the server starts without the log signatures, and
// goes on answering while a large log is read.
import { once } from 'node:events';
import { posix } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { explain, MAX_LOG_BYTES, type Explanation, type Log } from '../engine/explain';
import { reasonOf } from '../host/errors';
import { readLog } from '../host/log';

export { logCatalogue } from '../engine/explain';

interface Job {
  readonly path: string;
  /** Without it, the file is read. */
  readonly text: string | undefined;
  readonly firstLine: number | undefined;
}

export async function explainInWorker(job: Job): Promise<Explanation> {
  const [explanation] = (await once(new Worker(__filename, { workerData: job }), 'message')) as [Explanation];
  return explanation;
}

async function logOf({ path, text, firstLine }: Job): Promise<Log> {
  const name = posix.basename(path);
  if (text !== undefined) return { name, text, firstLine };
  try {
    return await readLog(path, name, MAX_LOG_BYTES);
  } catch (error) {
    throw new Error(`Cannot read ${name}: ${reasonOf(error)}.`, { cause: error });
  }
}

if (!isMainThread) void logOf(workerData as Job).then((log) => parentPort?.postMessage(explain([log])));
