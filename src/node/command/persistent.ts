// A command that stays alive, and exchanges one line for each evaluation.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { isRecord, show, ThalwegError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import type { Report, Setting } from '../../run/evaluator.js';
import { requiredMetrics } from '../../run/goals.js';
import { withFiles } from '../files.js';
import { childEnvironment } from '../secrets.js';
import { after } from '../timers.js';
import { type Exit, wasInterrupted, whyEnded } from './endings.js';
import type { Folders } from './folders.js';
import type { Launcher } from './launcher.js';
import type { Attempt } from './once.js';
import { answerIn, lastLines, OVERLONG } from './outputs.js';
import type { CommandPlan } from './plan.js';
import { APART, killGroup, killTree, POLITE_MS } from './processes.js';

/** Stands for the start of a line too long to keep, so that its end is not taken for an answer. */
const CUT_LINE = '…';

type Reply = { readonly returned: unknown } | Exit;

class Model {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private settle: ((reply: Reply) => void) | undefined;
  private partial = '';
  private timedOut = false;
  private stopping: Promise<void> | undefined;
  stderr = '';
  alive = true;
  answered = 0;
  /** An answer that nothing had asked for. */
  stray: string | undefined;
  /** Whether it was ended for an answer that was too long. */
  overlong = false;

  constructor(
    private readonly plan: CommandPlan,
    cwd: string,
    launcher: Launcher,
    private readonly isAnswer: (answer: unknown) => boolean,
  ) {
    const child = spawn(plan.argv[0], plan.argv.slice(1), {
      ...APART,
      cwd,
      env: childEnvironment(),
    });
    const { pid = 0 } = child;
    this.child = child;
    if (pid) launcher.send({ watch: pid });
    child.stdin.on('error', () => {});
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.hear(text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-8000);
    });
    child.on('error', (error) => {
      this.stderr = error.message;
    });
    this.exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    child.once('exit', () => {
      this.alive = false;
      if (!this.stopping) killGroup(pid);
      launcher.send({ forget: pid });
      // Something that it started may hold its pipes open.
      setTimeout(
        () => [child.stdout, child.stderr].map((pipe) => pipe.destroy()),
        POLITE_MS,
      ).unref();
    });
    child.once('close', (code, signal) => {
      this.alive = false;
      this.hear('\n');
      this.settle?.({ code, signal, timedOut: this.timedOut });
    });
  }

  async ask(line: string): Promise<Reply> {
    const cancel = after(this.plan.timeout, () => {
      this.timedOut = true;
      void this.kill();
    });
    this.stderr = '';
    const reply = await new Promise<Reply>((resolve) => {
      this.settle = resolve;
      this.child.stdin.write(line);
    });
    cancel();
    return reply;
  }

  kill(): Promise<void> {
    if (this.alive && this.child.pid) this.stopping ??= killTree(this.child.pid, this.exited);
    return this.stopping ?? Promise.resolve();
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    const cancel = after(this.settle ? 0 : POLITE_MS, () => void this.kill());
    await this.exited;
    cancel();
    await this.stopping;
  }

  private hear(text: string): void {
    const lines = (this.partial + text).split('\n');
    this.partial = lines.pop() as string;
    for (const line of lines) {
      const returned = answerIn(line);
      if (!this.isAnswer(returned) || this.timedOut || this.overlong) continue;
      if (this.settle) this.settle({ returned });
      else this.stray ??= line;
      this.settle = undefined;
      this.answered++;
    }
    if (this.partial.length <= LIMITS.answerBytes) return;
    // Passing over an answer would leave both sides waiting for ever.
    this.overlong ||= this.partial.trimStart().startsWith('{');
    if (this.overlong) void this.kill();
    this.partial = CUT_LINE;
  }
}

export function runPersistent(
  plan: CommandPlan,
  setting: Setting,
  folders: Folders,
  launcher: Launcher,
): { attempt: Attempt; close(): Promise<unknown> } {
  const models = new Map<number, Model>();
  // Where a record is needed, a bare number is only something that it logged.
  const needsRecord =
    setting.goals.names !== undefined && requiredMetrics(setting.goals).length > 1;
  const isAnswer = (answer: unknown) => (needsRecord ? isRecord(answer) : answer !== undefined);

  const attempt: Attempt = async (trial, slot): Promise<Report | undefined> => {
    let model = models.get(slot);
    if (!model?.alive) {
      await model?.close();
      const name = `slot-${slot + 1}`;
      const folder = withFiles(`prepare ${folders.pathOf(name)}`, () => folders.prepare(name));
      model = new Model(plan, folder, launcher, isAnswer);
      models.set(slot, model);
    }
    const reply = model.stray
      ? undefined
      : await model.ask(`${toJson(setting.space.present(trial.x))}\n`);
    if (!reply || model.stray) {
      const message = `The command gave two answers for one point; the second was ${show(model.stray)}. Print one line for each point, and anything else to stderr.`;
      throw new ThalwegError('run-failed', message);
    }
    if ('returned' in reply) return reply;
    if (model.overlong) return { error: OVERLONG };
    // It may have left on purpose after its last answer, before it saw this point.
    if (reply.code === 0 && model.answered > 0 && !reply.timedOut && !setting.signal.aborted)
      return attempt(trial, slot);
    if (await wasInterrupted(reply, setting.signal)) return undefined;
    const stderr = lastLines(model.stderr);
    return {
      error: whyEnded(reply, plan.timeout, stderr),
      exitCode: reply.code ?? undefined,
      stderr,
    };
  };
  return { attempt, close: () => Promise.all([...models.values()].map((model) => model.close())) };
}
