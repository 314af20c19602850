import { once } from 'node:events'
import type { DriverContext } from '#adapters/definition.ts'
import type { ConsoleRecord } from '#core/log.ts'
import { summarise } from '#core/policy/summary.ts'
import { messageOf } from '#core/result.ts'
import { type JobContext, jobFor, type Outcome, refusal, stepActionOf, type Task } from './jobs.ts'

const UNFINISHED = 'The answer ended before this action did, so it was not carried out.'
const SKIPPED: Outcome = { stage: 'skipped' }

export interface RunnerContext extends JobContext, Pick<DriverContext, 'ask'> {
  /** Resolves when the record is committed. */
  log(record: ConsoleRecord): Promise<void>
  /** Resolves when the turn's checkpoint has been taken. */
  checkpointed(): Promise<void>
  /** Sends the agent a message, after this turn. */
  tell(text: string): void
}

/** Carries out the actions of one turn, in order, until one fails or it is stopped. */
export class ActionRunner {
  readonly #context: RunnerContext
  readonly #stopping = new AbortController()
  /** A disk that takes no writes must not hold up a stop. */
  readonly #stopped = once(this.#stopping.signal, 'abort').then(() => undefined)
  #queue = Promise.resolve()
  #failed = false

  constructor(context: RunnerContext) {
    this.#context = context
  }

  get stopped(): boolean {
    return this.#stopping.signal.aborted
  }

  /** Nothing more will be carried out. */
  get halted(): boolean {
    return this.#failed || this.stopped
  }

  /** Takes an action that has closed. */
  add(task: Task): void {
    this.#enqueue(task, () => this.#execute(task))
  }

  /** Takes an action that never closed. It fails when its turn comes. */
  addUnfinished(task: Task): void {
    this.#enqueue(task, async () => refusal(UNFINISHED))
  }

  /** Resolves when all that was added so far has its outcome. */
  drained(): Promise<void> {
    return this.#queue
  }

  stop(): void {
    this.#stopping.abort()
  }

  #enqueue({ id, artifact, action }: Task, execute: () => Promise<Outcome | undefined>): void {
    const { log, drafts } = this.#context
    void log({ type: 'action', id, artifact, stage: 'waiting', action: stepActionOf(action) })
    this.#queue = this.#queue.then(async () => {
      const outcome = this.halted ? SKIPPED : await execute().catch((error) => refusal(messageOf(error)))
      if (outcome) void log({ type: 'action', id, artifact, ...outcome })
      if (outcome?.observation?.is_error === false && outcome.stage !== 'stopped') return
      this.#failed = true
      drafts.update(id, { state: 'dropped' })
    })
  }

  /** Gives nothing for a denial, which the policy has logged. */
  async #execute(task: Task): Promise<Outcome | undefined> {
    const { ask, log, checkpointed, tell } = this.#context
    const { signal } = this.#stopping
    const { id, artifact } = task
    await Promise.race([checkpointed(), this.#stopped])
    const job = await jobFor(this.#context, task)
    if (!job.ok) return refusal(job.error)

    const request = { ...job.value.request, toolCallId: id }
    const answer = await Promise.race([ask(request, signal), this.#stopped])
    if (answer?.verdict === 'deny') {
      const { instruction } = answer
      if (instruction) {
        tell(`I denied “${summarise(request)}”, so it and the actions after it were not carried out.\n\n${instruction}`)
      }
      return undefined
    }
    if (answer?.verdict !== 'allow') return SKIPPED

    await Promise.race([log({ type: 'action', id, artifact, stage: 'started' }), this.#stopped])
    return this.stopped ? SKIPPED : job.value.perform(signal)
  }
}
