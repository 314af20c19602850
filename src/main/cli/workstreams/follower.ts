import { randomUUID } from 'node:crypto'
import { isConnection } from '#core/policy/request.ts'
import { summarise } from '#core/policy/summary.ts'
import { COMMAND, type SessionView } from '#core/session/session.ts'
import type { Connected } from '../host.ts'
import { hasTerminal, tell } from '../terminal.ts'
import { askUser, type OpenQuestion } from './questions.ts'

export interface Denial {
  about: string
  request: string
}

/** Shows the progress of some work as it comes, and has its questions answered, one at a time. */
export interface Follower {
  /** Says how something stands, unless that is what was last said of it. */
  note(about: string, line: string): void
  /** Each warning is given once. */
  warn(warning: string): void
  /** The questions that are open now. */
  setQuestions(questions: OpenQuestion[]): void
  /** Gives the questions that were denied because nobody could be asked. */
  end(): Promise<Denial[]>
}

export function questionsOf(about: string, session: SessionView | undefined): OpenQuestion[] {
  if (!session) return []
  return session.approvals.map((approval) => ({
    about,
    session: session.id,
    approval,
    bare: session.agent === COMMAND || isConnection(approval.subject),
  }))
}

export function createFollower({ client, interrupted }: Connected): Follower {
  const warned = new Set<string>()
  const lastLines = new Map<string, string>()
  const taken = new Set<string>()
  const denied: Denial[] = []
  /** Lines wait here while a question is on the screen. */
  const held: string[] = []
  let open: OpenQuestion[] = []
  let asking: { id: string; withdraw: AbortController } | undefined
  let answering = Promise.resolve()

  function say(line: string): void {
    if (asking) held.push(line)
    else tell(line)
  }

  async function refuse({ about, session, approval }: OpenQuestion): Promise<void> {
    const request = summarise(approval)
    const refused = await client.call('refuse', { session, approval: approval.id })
    if (!refused.ok) return tell(`${about}: waits for the user in Signalbox: ${request}`)
    denied.push({ about, request })
    tell(`${about}: denied, with no terminal to ask on: ${request}`)
  }

  async function settle(question: OpenQuestion): Promise<void> {
    const { session, approval } = question
    if (!open.some((each) => each.approval.id === approval.id)) return
    const withdraw = new AbortController()
    const signal = AbortSignal.any([withdraw.signal, interrupted])
    asking = { id: approval.id, withdraw }
    const reply = hasTerminal() && !signal.aborted ? await askUser(question, signal) : undefined
    asking = undefined
    if (withdraw.signal.aborted) tell('That question is no longer open.')
    for (const line of held.splice(0)) tell(line)
    if (signal.aborted) return
    if (!reply) return refuse(question)
    const answered = await client.call('answer', { id: randomUUID(), session, approval: approval.id, reply })
    if (!answered.ok) tell(answered.error)
  }

  function setQuestions(questions: OpenQuestion[]): void {
    open = questions
    if (!questions.some(({ approval }) => approval.id === asking?.id)) asking?.withdraw.abort()
    for (const question of questions.filter(({ approval }) => !taken.has(approval.id))) {
      taken.add(question.approval.id)
      answering = answering.then(() => settle(question))
    }
  }

  return {
    setQuestions,

    note(about, line) {
      if (lastLines.get(about) !== line) say(`${about}: ${line}`)
      lastLines.set(about, line)
    },

    warn(warning) {
      if (!warned.has(warning)) say(`Warning: ${warning}`)
      warned.add(warning)
    },

    async end() {
      setQuestions([])
      await answering
      return denied
    },
  }
}
