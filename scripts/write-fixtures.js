// Adds a snapshot fixture for each revision of a method that has none. Old ones are never rewritten.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { parse } from 'devalue';
import { box, createStudy, listAlgorithms } from 'thalweg';
import { objectiveFor, play, thalweg } from '../test/helpers.js';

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

// A study file with a trial of every kind, under two definitions.
const STUDY = 'test/fixtures/study-v1';
if (!existsSync(STUDY)) {
  mkdirSync(STUDY);
  const text = (top) => `module = "./model.mjs"
budget = 40
seed = 1
algorithm = { name = "de", populationSize = 8 }
objectives = { cost = "min" }
constraints = { share = { max = 0.8 } }

[variables]
gap = { min = 0.1, max = ${top}, log = true }
kind = { choices = ["p", "q"] }
ribs = { min = 1, max = 5, integer = true, when = { kind = "q" } }
blend = { mixture = ["a", "b"] }
`;
  const cli = (args) => thalweg(args, {}, STUDY).stdout;
  const model =
    'export default ({ gap, ribs = 0, blend }) => ({ cost: ribs === 3 ? NaN : gap + ribs, share: blend.a, note: "ok" });\n';
  writeFileSync(`${STUDY}/model.mjs`, model);
  writeFileSync(`${STUDY}/study.toml`, text(10));
  cli('run --budget 20');
  writeFileSync(`${STUDY}/study.toml`, text(8));
  cli('ask --count 3');
  cli('tell study.toml 20 --abandon');
  cli('tell study.toml 2 cost=7 share=0.5 --correct');
  cli('tell study.toml new gap=1 kind=p blend.a=0.5 blend.b=0.5 cost=1 share=0.5');
  cli('run --budget 30');
  cli('ask --count 2');
  writeFileSync(`${STUDY}/rows.json`, cli('export --json'));
}
