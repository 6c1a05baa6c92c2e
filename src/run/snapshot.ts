import { parse, stringify } from 'devalue';
import { invalid, ThalwegError } from '../core/errors.js';
import type { Evaluation } from './ledger.js';
import type { SavedRun } from './resume.js';

const FORMAT = 'thalweg-snapshot';
const VERSION = 1;

/** All of a study. */
export interface Saved extends SavedRun {
  /** The values of the latest finished trials; none for a failure. */
  readonly told: ReadonlyMap<number, readonly number[]>;
  /** Every evaluation of a small study, to warm-start from if the checkpoint cannot be used. */
  readonly history: readonly Evaluation[] | undefined;
}

/** FNV-1a. A changed character of base64 would otherwise pass as a different swarm. */
function checksum(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** JSON text. The study is in devalue's notation, which keeps typed arrays, infinities and −0. */
export function writeSnapshot(saved: Saved): string {
  const study = stringify(saved);
  return `{"format":"${FORMAT}","version":${VERSION},"checksum":${checksum(study)},"study":${study}}`;
}

export function readSnapshot(snapshot: unknown): Saved {
  const fix = 'Pass the whole text that study.snapshot() returned.';
  if (typeof snapshot !== 'string') {
    throw invalid('The snapshot', snapshot, `it must be a string. ${fix}`, 'bad-data');
  }
  const refuse = (problem: string, cause?: unknown) =>
    new ThalwegError('bad-data', `The snapshot ${problem}`, { cause });
  let envelope: { format?: unknown; version?: unknown; checksum?: unknown; study?: unknown } | null;
  try {
    envelope = JSON.parse(snapshot.trim());
  } catch (cause) {
    throw refuse(`is cut short or damaged: it is not JSON. ${fix}`, cause);
  }
  if (envelope?.format !== FORMAT) throw refuse(`is not one of thalweg's. ${fix}`);
  if (envelope.version !== VERSION) {
    throw refuse(
      `has format version ${envelope.version}, but this release reads ${VERSION}. Upgrade thalweg.`,
    );
  }
  const study = JSON.stringify(envelope.study ?? null);
  if (envelope.checksum !== checksum(study)) {
    throw refuse('is damaged: its checksum does not match. Restore an earlier copy.');
  }
  return parse(study);
}
