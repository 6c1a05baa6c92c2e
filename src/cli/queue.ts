import { parse } from 'node:path';

export interface QueueFlags {
  /** True where the flag has no value, and the environment gives the address. */
  queue?: string | true;
  name?: string;
}

/** A queue is named after its study's file, unless it is given a name. */
export function queueOptions({ queue, name }: QueueFlags, study: string) {
  return { url: queue === true ? undefined : queue, name: name ?? parse(study).name };
}
