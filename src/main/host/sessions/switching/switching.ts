import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { withAccount } from '#core/accounts/account.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { isAway } from '#core/session/handoff.ts'
import type { Memory } from '#core/session/memory.ts'
import type { FormerAgent } from '#core/session/session.ts'
import type { Bundle } from '../../../system/bundle.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import type { Accounts, Worker } from '../../agents/accounts/accounts.ts'
import type { LocatedAgent } from '../../agents/catalog.ts'
import { historyHome } from '../../agents/history-home.ts'
import { saveExport } from '../../history/export/save.ts'
import type { Switch } from '../session.ts'
import type { SessionData } from '../session-data.ts'
import type { Turns } from '../turns.ts'
import { type BriefNeeds, fullTextFile } from './brief.ts'
import { carryHistory } from './carry-history.ts'
import { firstMessage, unsentBrief } from './first-message.ts'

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

  /** Every conversation that a rewind could lead back to goes along. Gives false if their account is gone. */
  async function carryContext(owner: Worker, memories: Memory[], next: LocatedAgent): Promise<boolean> {
    const { folder } = data.record()
    const history = next.adapter.ownTerminal?.history
    const nativeIds = memories.flatMap((memory) => memory.nativeId ?? [])
    if (!history || nativeIds.length === 0) return true
    const now = await accounts.locate(owner, folder)
    if (!now.ok) return false
    const homeOf = ({ environment }: LocatedAgent) =>
      historyHome(history, { env: environment(), folder, home: paths.home })
    const route = { from: homeOf(now.value), to: homeOf(next) }
    if (realPathOf(route.from) !== realPathOf(route.to)) await carryHistory(history, nativeIds, route)
    return true
  }

  async function changeAccount(target: Worker, next: LocatedAgent): Promise<void> {
    const record = data.record()
    const memories = [await forks.toResume(record), ...(await forks.points(id)).values()]
    if (!(await carryContext(record, memories, next)))
      throw new Error(`${nameOf(record)} has this conversation. Add that account in Settings again.`)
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

  async function asFormerAgent(): Promise<FormerAgent> {
    const { agent, account, nativeId, model, effort, usage, takeover } = data.record()
    const spentUsd = usage.costUsd - (takeover?.earlierUsd ?? 0)
    return { agent, account, nativeId, model, effort, spentUsd, forks: await forks.save(id) }
  }

  /** The conversation that this agent left, if no other has completed a turn since. */
  async function conversationToTakeUp(target: Worker, next: LocatedAgent): Promise<FormerAgent | undefined> {
    const former = data.record().takeover?.former
    if (former?.agent !== target.agent) return undefined
    const { points, chosen } = former.forks
    const memories = [former, ...(chosen ? [chosen] : []), ...Object.values(points)]
    return (await carryContext(former, memories, next)) ? former : undefined
  }

  async function changeAgent(target: Worker, next: LocatedAgent): Promise<void> {
    await writeFullText()
    const own = await conversationToTakeUp(target, next)
    const { agent, takeover: before, usage } = data.record()
    const former = own ? undefined : (before?.former ?? (await asFormerAgent()))
    await forks.replaceConversations(id, own?.forks)
    const { nativeId = null, model = null, effort, spentUsd = 0 } = own ?? {}
    const takeover = { firstAgent: before?.firstAgent ?? agent, earlierUsd: usage.costUsd - spentUsd, former }
    const conversation = { nativeId, model, effort, usage: { ...usage, context: undefined } }
    data.update({ ...conversation, agent: target.agent, account: target.account, takeover })
    const knows = nativeId === null ? 'a brief' : 'its earlier conversation and a brief'
    const text = `${nameOf(target)} goes on from here, with ${knows} of the work so far.`
    data.logAlone({ type: 'notice', level: 'info', text, nextAgent: target.agent })
  }

  async function switchTo(target: Switch): Promise<Result<void>> {
    const next = await accounts.locate(target, data.record().folder)
    if (!next.ok) return fail(next.error.message)
    await store.unlessStalled()
    const message = await firstMessage(data, needs, target)
    if (isAway(data.view())) return fail('This session is in its agent’s own terminal. Take it back first.')

    const { failure } = data.state()
    const outdatedBrief = message?.isBrief && unsentBrief(data)
    const prompt = message && { ...message, id: randomUUID() }
    const changed = Promise.withResolvers<void>()
    const earlierHolds = data.whenReleased()
    // The next process waits here, so the session never looks idle to a batch or a script that follows it.
    data.holdUntil(changed.promise)
    try {
      await Promise.all([earlierHolds, turns.replaceProcess(prompt)])
      if (target.agent === data.record().agent) await changeAccount(target, next.value)
      else await changeAgent(target, next.value)
      if (outdatedBrief) turns.dispatch({ type: 'unqueued', id: outdatedBrief.id })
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
