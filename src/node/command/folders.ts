import { constants, cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Setting } from '../../run/evaluator.js';
import { EXPENSIVE } from '../../run/ledger.js';
import type { CommandPlan } from './plan.js';

/** Of a long study's failures, this many keep their folders. */
const MOST_FAILED = 1000;
const SWEEP_MS = 1000;

/** The folders that trials run in. Without a study file they are temporary. */
export class Folders {
  private readonly root: string;
  private readonly keep: NonNullable<CommandPlan['keep']>;
  /** Finished trials that stay only while they are the best or on the front. */
  private readonly candidates = new Set<number>();
  private removing: Promise<unknown> = Promise.resolve();
  private failures = 0;
  private sweptAt = performance.now();

  constructor(
    private readonly plan: CommandPlan,
    private readonly setting: Setting,
  ) {
    const { folder, budget } = setting;
    this.root = folder ?? mkdtempSync(join(tmpdir(), 'thalweg-'));
    this.keep = folder ? (plan.keep ?? (budget <= EXPENSIVE ? 'all' : 'best')) : 'none';
  }

  pathOf(name: number | string): string {
    return join(this.root, String(name));
  }

  /** An empty folder but for the study's `files`, so that nothing old is ever read. */
  prepare(name: number | string): string {
    const folder = this.pathOf(name);
    if (mkdirSync(folder, { recursive: true }) === undefined) {
      rmSync(folder, { recursive: true, maxRetries: 5 });
      mkdirSync(folder);
    }
    for (const [file, source] of this.plan.files) {
      cpSync(source, join(folder, file), {
        recursive: true,
        dereference: true,
        mode: constants.COPYFILE_FICLONE,
      });
    }
    return folder;
  }

  recorded(id: number, failed: boolean, best: () => readonly number[]): void {
    if (this.keep === 'all' || this.plan.persistent) return;
    if (failed && this.keep !== 'none' && ++this.failures <= MOST_FAILED) return;
    this.candidates.add(id);
    // Large folders must not pile up, and small ones are cheaper to remove together.
    if (performance.now() - this.sweptAt >= SWEEP_MS) this.sweep(best);
  }

  async close(best: () => readonly number[]): Promise<void> {
    this.sweep(best);
    await this.removing;
    // A study's folder goes only if it is empty.
    await (this.setting.folder ? rmdir(this.root) : rm(this.root, { recursive: true })).catch(
      () => {},
    );
  }

  private sweep(best: () => readonly number[]): void {
    const kept = new Set(this.keep === 'best' ? best() : []);
    this.sweptAt = performance.now();
    for (const id of this.candidates) {
      if (kept.has(id)) continue;
      this.candidates.delete(id);
      // A folder that cannot be removed is no reason to stop a study.
      const remove = () => rm(this.pathOf(id), { recursive: true, force: true }).catch(() => {});
      this.removing = this.removing.then(remove);
    }
  }
}
