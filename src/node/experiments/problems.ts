import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ProblemLoader, problemLoader } from '../../benchmarks/catalogue.js';

export const loadProblem: ProblemLoader = /* @__PURE__ */ problemLoader(() => ({
  defaultDataDir: process.env.THALWEG_CEC2013_DATA || undefined,
  readText: (folder, file) => readFile(join(folder, file), 'utf8'),
}));
