import { summarise } from '#core/policy/summary.ts'
import type { OpenQuestion, Progress } from '../../host/api/workstream-calls.ts'
import type { Owner } from './owner.ts'
import { askUser } from './questions.ts'
import { hasTerminal, tell } from './terminal.ts'

export interface Denial {
  about: string
  request: string
}

/** Shows the progress of some work as it comes, and has its questions answered, one at a time. */
export function createFollower({ call, interrupted }: Owner) {
  const told = new Set<string>()
  const lastLines = new Map<string, string>()
  const taken = new Set<string>()
  const denied: Denial[] = []
  /** Lines wait here while a question is on the screen. */
  const held: string[] = []
  let open: OpenQuestion[] = []
  let asking: { id: string; withdraw: AbortController } | undefined
  let answering = Promise.resolve()

  const say = (line: string) => void (asking ? held.push(line) : tell(line))

  async function settle(question: OpenQuestion): Promise<void> {
    const { about, session, approval } = question
    if (!open.some((each) => each.approval.id === approval.id)) return
    const withdraw = new AbortController()
    const signal = AbortSignal.any([withdraw.signal, interrupted])
    asking = { id: approval.id, withdraw }
    const reply = hasTerminal() && !signal.aborted ? await askUser(question, signal) : undefined
    asking = undefined
    if (withdraw.signal.aborted) tell('That question is no longer open.')
    for (const line of held.splice(0)) tell(line)
    if (signal.aborted) return
    if (!reply) {
      denied.push({ about, request: summarise(approval) })
      tell(`${about}: denied, with no terminal to ask on: ${summarise(approval)}`)
    }
    const answered = await call('answer', { session, approval: approval.id, reply })
    if (!answered.ok) tell(answered.error)
  }

  function hear({ questions, warnings }: Pick<Progress<unknown>, 'questions' | 'warnings'>): void {
    open = questions
    if (!questions.some(({ approval }) => approval.id === asking?.id)) asking?.withdraw.abort()
    for (const warning of warnings.filter((each) => !told.has(each))) say(`Warning: ${warning}`)
    for (const warning of warnings) told.add(warning)
    for (const question of questions.filter(({ approval }) => !taken.has(approval.id))) {
      taken.add(question.approval.id)
      answering = answering.then(() => settle(question))
    }
  }

  return {
    hear,

    /** Says how something stands, unless that is what was last said of it. */
    note(about: string, line: string): void {
      if (lastLines.get(about) !== line) say(`${about}: ${line}`)
      lastLines.set(about, line)
    },

    /** Gives the questions that were denied because nobody could be asked. */
    async end(): Promise<Denial[]> {
      hear({ questions: [], warnings: [] })
      await answering
      return denied
    },
  }
}
