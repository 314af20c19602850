import { z } from 'zod'
import { fail, ok, type Result } from '#core/result.ts'
import { listOf } from '../lenient.ts'
import type { Activity } from './activity.ts'
import type { Link } from './link.ts'

const terminals = z.object({ data: listOf(z.object({ itemId: z.string(), processId: z.string() })) })

/** A command that was asked about is announced before it has a process, so Codex is asked which one it got. */
async function stopCommand(link: Link, threadId: string, id: string): Promise<Result<unknown>> {
  const listed = await link.request('thread/backgroundTerminals/list', { threadId })
  if (!listed.ok) return listed
  const processId = terminals.safeParse(listed.value).data?.data.find(({ itemId }) => itemId === id)?.processId
  if (processId === undefined) return fail('It no longer lists that command.')
  return link.request('thread/backgroundTerminals/terminate', { threadId, processId })
}

/** Ends a subagent's turn, or a command that has outlived its own. */
export async function stopTask(link: Link, activity: Activity, id: string): Promise<Result<void>> {
  const turnId = activity.turns.get(id)
  const step = activity.step(id)
  if (turnId === undefined && !step) return fail('That work has already ended.')
  const reply = await (step
    ? stopCommand(link, step.threadId, id)
    : link.request('turn/interrupt', { threadId: id, turnId }))
  return reply.ok ? ok() : fail(`Codex did not stop it. ${reply.error}`)
}
