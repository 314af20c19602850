import { useAtomValue } from 'jotai'
import { memo } from 'react'
import type { SessionUsage, SessionView } from '#core/session/session.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { formatCost } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { WorkerPicker } from '../accounts/worker-picker.tsx'
import { useSandboxed } from '../sandbox/use-sandboxed.ts'
import { ModelPickers, type ModelSettings, ModePicker } from './choice-pickers.tsx'
import { pendingModeAtom, setMode } from './mode-cycle.ts'

/** Menus are slow to render, and the composer renders at every key. */
export const Pickers = memo(function Pickers({ session, hasModes }: { session: SessionView; hasModes?: boolean }) {
  const { id } = session
  const { models, defaultModel } = useAgent(session.agent, session.id)
  const pending = useAtomValue(pendingModeAtom)
  const isAside = useAtomValue(shownSessionAtom) !== id
  const sandboxed = useSandboxed(session)
  const model = session.model || undefined

  async function choose(chosen: ModelSettings): Promise<void> {
    if (chosen.effort !== session.effort)
      await attempt(bridge.setEffort({ session: id, effort: chosen.effort ?? null }))
    if (chosen.model !== model) await attempt(bridge.setModel({ session: id, model: chosen.model ?? null }))
  }

  return (
    <>
      <WorkerPicker session={session} />
      <ModelPickers
        isAside={isAside}
        models={models}
        defaultModel={session.live?.defaultModel ?? defaultModel}
        model={model}
        effort={session.effort}
        onChange={choose}
      />
      {hasModes && (
        <ModePicker
          isAside={isAside}
          mode={pending?.session === id ? pending.mode : session.mode}
          sandboxed={pending?.session === id ? undefined : sandboxed}
          onChange={(mode) => setMode(id, mode)}
        />
      )}
      {!hasModes && sandboxed && <span className="muted small">{sandboxed}</span>}
    </>
  )
})

export const UsageNote = memo(({ usage }: { usage: SessionUsage }) => {
  const { context, costUsd, inputTokens, cachedTokens, outputTokens } = usage
  const percent = context && context.size > 0 ? Math.ceil((100 * context.used) / context.size) : undefined
  const details = [percent !== undefined && ' of context', costUsd > 0 && formatCost(costUsd)]
  const tokens = `${inputTokens.toLocaleString('en')} tokens in, ${cachedTokens.toLocaleString('en')} cached, ${outputTokens.toLocaleString('en')} out`
  return (
    <span className="usage ellipsis muted small" title={costUsd > 0 ? `${formatCost(costUsd)} for ${tokens}` : tokens}>
      {percent !== undefined && `${percent}%`}
      <span className="usage-details">{details.filter(Boolean).join(' · ')}</span>
    </span>
  )
})
