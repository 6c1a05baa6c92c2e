// Adds a snapshot fixture for each revision of a method that has none. Old ones are never rewritten.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { parse } from 'devalue';
import { box, createStudy, listAlgorithms } from 'thalweg';
import { objectiveFor, play } from '../test/helpers.js';

const FOLDER = 'test/fixtures/snapshots';
mkdirSync(FOLDER, { recursive: true });

for (const {
  name,
  expensive,
  objectives: [objectives],
} of listAlgorithms()) {
  const objective = objectiveFor(objectives);
  // A budget this large keeps no history, which keeps the files small.
  const study = createStudy({
    space: box(3, -5, 5),
    budget: 10_001,
    seed: 5,
    algorithm: name,
    objectives,
  });
  study.fail(study.ask().id, 'a failure');
  play(study, objective, expensive ? 20 : 130);
  const pending = study.ask();
  const snapshot = study.snapshot();
  const { trace: _, ...before } = study.result();
  study.tell(pending.id, objective(pending.x));
  const steps = expensive ? 20 : 250;
  const later = play(study, objective, steps).at(-1);

  const { version, study: saved } = JSON.parse(snapshot);
  const { method, revision } = parse(JSON.stringify(saved)).checkpoint;
  const file = `${FOLDER}/v${version}-${name === method ? '' : `${name}-`}${method}-${revision}.json`;
  if (!existsSync(file)) writeFileSync(file, JSON.stringify({ before, steps, later, snapshot }));
}
