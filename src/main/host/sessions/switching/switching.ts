import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { withAccount } from '#core/accounts/account.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { briefWithPrompt } from '#core/session/brief.ts'
import { continuationOf } from '#core/session/failure.ts'
import { isAway } from '#core/session/handoff.ts'
import type { Prompt } from '#core/session/session.ts'
import type { Bundle } from '../../../system/bundle.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import type { Accounts, Worker } from '../../agents/accounts/accounts.ts'
import type { LocatedAgent } from '../../agents/catalog.ts'
import { historyHome } from '../../agents/history-home.ts'
import { saveExport } from '../../history/export/save.ts'
import type { Switch } from '../session.ts'
import type { SessionData } from '../session-data.ts'
import type { Turns } from '../turns.ts'
import { type BriefNeeds, draftBrief, fullTextFile } from './brief.ts'
import { carryHistory } from './carry-history.ts'

export interface SwitchNeeds extends BriefNeeds {
  accounts: Accounts
  bundle: Bundle
}

/** Gives the function that has another agent or account go on with a session, in its workspace and its transcript. */
export function createSwitching(
  data: SessionData,
  turns: Pick<Turns, 'replaceProcess' | 'dispatch'>,
  needs: SwitchNeeds,
): (target: Switch) => Promise<Result<void>> {
  const { store, forks, catalog, accounts, paths, bundle } = needs
  const { id } = data.record()
  let isUnderWay = false

  const nameOf = ({ agent, account }: Worker) => withAccount(catalog.adapterOf(agent)?.name ?? agent, account)

  function isUnfinished(): boolean {
    const { turn, failure } = data.state()
    return turn !== 'none' || failure?.unanswered === true
  }

  /** Every conversation that a rewind could lead back to goes along. */
  async function carryContext(next: LocatedAgent): Promise<void> {
    const { folder, nativeId, ...record } = data.record()
    const history = next.adapter.ownTerminal?.history
    const memories = [await forks.toResume({ id, nativeId }), ...(await forks.points(id)).values()]
    const nativeIds = memories.flatMap((memory) => memory.nativeId ?? [])
    if (!history || nativeIds.length === 0) return
    const now = await accounts.locate(record, folder)
    if (!now.ok) throw new Error(`${nameOf(record)} has this conversation. Add that account in Settings again.`)
    const homeOf = ({ environment }: LocatedAgent) =>
      historyHome(history, { env: environment(), folder, home: paths.home })
    const route = { from: homeOf(now.value), to: homeOf(next) }
    if (realPathOf(route.from) !== realPathOf(route.to)) await carryHistory(history, nativeIds, route)
  }

  async function changeAccount(target: Worker, next: LocatedAgent): Promise<void> {
    await carryContext(next)
    data.update({ account: target.account })
    const text = `${nameOf(target)} goes on from here, and remembers the conversation.`
    data.logAlone({ type: 'notice', level: 'info', text })
  }

  async function writeFullText(): Promise<void> {
    const file = fullTextFile(paths, id)
    await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    await store.unlessStalled()
    const saved = await saveExport(bundle, id, 'md', file)
    if (!saved.ok) throw new Error(saved.error)
  }

  async function changeAgent(target: Worker): Promise<void> {
    await writeFullText()
    await forks.forgetConversations(id)
    const { agent, takeover: before, usage } = data.record()
    const takeover = { firstAgent: before?.firstAgent ?? agent, earlierUsd: usage.costUsd }
    const fresh = { nativeId: null, model: null, effort: undefined, usage: { ...usage, context: undefined } }
    data.update({ ...fresh, agent: target.agent, account: target.account, takeover })
    const text = `${nameOf(target)} goes on from here, with a brief of the work so far.`
    data.logAlone({ type: 'notice', level: 'info', text, nextAgent: target.agent })
  }

  /** What is sent first. Another agent needs its brief, unless nothing has been said yet. */
  async function firstMessage(target: Switch): Promise<Omit<Prompt, 'id'> | undefined> {
    const read = await store.read('lastPrompt', id)
    if (!read.ok) throw new Error(read.error)
    const last = read.value
    if (last && target.agent !== data.record().agent) {
      const brief = target.brief?.trim() || (await draftBrief(needs, data.view(), target.contextTokens))
      const images = isUnfinished() ? last.images : undefined
      return { text: briefWithPrompt(brief, target.prompt, isUnfinished()), images }
    }
    if (target.prompt?.trim()) return { text: target.prompt }
    return last && isUnfinished() ? { text: continuationOf(last.text), images: last.images } : undefined
  }

  async function switchTo(target: Switch): Promise<Result<void>> {
    const next = await accounts.locate(target, data.record().folder)
    if (!next.ok) return fail(next.error.message)
    await store.unlessStalled()
    const message = await firstMessage(target)
    if (isAway(data.view())) return fail('This session is in its agent’s own terminal. Take it back first.')

    const { failure } = data.state()
    const prompt = message && { ...message, id: randomUUID() }
    const changed = Promise.withResolvers<void>()
    const earlierHolds = data.whenReleased()
    // The next process waits here, so the session never looks idle to a batch or a script that follows it.
    data.holdUntil(changed.promise)
    try {
      await Promise.all([earlierHolds, turns.replaceProcess(prompt)])
      if (target.agent === data.record().agent) await changeAccount(target, next.value)
      else await changeAgent(target)
      data.setLive({ limitResetsAt: undefined })
      return ok()
    } catch (error) {
      turns.dispatch({ type: 'switch-failed', prompt: prompt?.id, failure })
      throw error
    } finally {
      changed.resolve()
    }
  }

  return async (target) => {
    const { agent, account } = data.record()
    if (isUnderWay) return fail('This session is changing its agent or account already.')
    if (target.agent === agent && target.account === account) return fail(`${nameOf(target)} has this session already.`)
    isUnderWay = true
    const switched = await switchTo(target).catch((error) =>
      fail(`${nameOf(target)} cannot take over, so nothing was changed. ${messageOf(error)}`),
    )
    isUnderWay = false
    return switched
  }
}
