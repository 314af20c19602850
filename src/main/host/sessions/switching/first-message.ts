import { isForgotten } from '#core/changes/forgotten.ts'
import { briefWithPrompt, markAdditions, type Progress, wordsOf } from '#core/session/brief.ts'
import { continuationOf } from '#core/session/failure.ts'
import { duePrompts } from '#core/session/machine.ts'
import type { Prompt } from '#core/session/session.ts'
import { walkItems } from '../../store/walk-items.ts'
import type { Switch } from '../session.ts'
import type { SessionData } from '../session-data.ts'
import { type BriefNeeds, draftBrief } from './brief.ts'

/** A turn that the user has rewound is not one to finish. */
async function wasLastTurnCutShort({ store, forks }: BriefNeeds, session: string): Promise<boolean> {
  const jumps = await forks.jumps(session)
  for await (const read of walkItems(store, session)) {
    if (!read.ok) throw new Error(read.error)
    const item = read.value
    if (item.kind === 'turn') return item.outcome !== 'completed' && !isForgotten(jumps, item.id)
    if (item.kind === 'user') break
  }
  return false
}

async function progressOf(data: SessionData, needs: BriefNeeds): Promise<Progress> {
  const state = data.state()
  if (state.turn !== 'none' || state.failure?.unanswered) return 'unfinished'
  if (duePrompts(state).some(({ isBrief }) => !isBrief)) return 'queued'
  return (await wasLastTurnCutShort(needs, data.record().id)) ? 'unfinished' : 'finished'
}

/** The brief that the session's agent has yet to get. */
export const unsentBrief = (data: SessionData): Prompt | undefined => data.state().queue.find(({ isBrief }) => isBrief)

/** What whoever goes on is sent first. Another agent needs its brief, unless nothing has been said yet. */
export async function firstMessage(
  data: SessionData,
  needs: BriefNeeds,
  target: Switch,
): Promise<Omit<Prompt, 'id'> | undefined> {
  const read = await needs.store.read('lastPrompt', data.record().id)
  if (!read.ok) throw new Error(read.error)
  const last = read.value
  const unsent = unsentBrief(data)
  if (last && target.agent !== data.record().agent) {
    const draft = await draftBrief(needs, data.view(), target.contextTokens)
    // This brief takes the place of the unsent one, whose words are still to be answered.
    const unsentWords = unsent ? wordsOf(unsent.text) : ''
    const brief = markAdditions(`${target.brief?.trim() || draft}\n\n${unsentWords}`, `${draft}\n${target.draft ?? ''}`)
    const progress = unsentWords ? 'unfinished' : await progressOf(data, needs)
    const images = progress === 'unfinished' ? last.images : undefined
    return { text: briefWithPrompt(brief, target.prompt, progress), images, isBrief: true }
  }
  if (target.prompt?.trim()) return { text: target.prompt }
  if (!last || unsent || (await progressOf(data, needs)) !== 'unfinished') return undefined
  return { text: continuationOf(last.text), images: last.images }
}
