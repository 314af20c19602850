import { useAtom, useAtomValue, useSetAtom } from 'jotai'
import { type FormEvent, useState } from 'react'
import { onHost, withoutHost } from '#core/hosts.ts'
import { count } from '#core/text.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { HostContext, stateOfHostAtom, useHostOf } from '../../state/hosts.ts'
import { recentProjectsAtom } from '../../state/projects.ts'
import { lastAgentAtom } from '../../state/sessions.ts'
import { useInspection } from '../../state/specs.ts'
import { batchesAtom, showBatchAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { withTilde } from '../../ui/format.ts'
import { HostPicker } from '../hosts/host-picker.tsx'
import { HostNotice } from '../hosts/status.tsx'
import { CommandFields, saveCommands } from '../projects/command-fields.tsx'
import { BrowseButton, FolderField } from '../start/folder-field.tsx'
import { useTrust } from '../start/trust.tsx'
import { DemoOffer } from './demo-offer.tsx'
import { type Draft, draftAtom } from './draft.ts'
import { RunOptionFields } from './run-options.tsx'
import { SpecsSection } from './specs-section.tsx'

/** Chooses a folder of specs, shows what is in it, and starts the run. */
export function RunForm() {
  const [draft, setDraft] = useAtom(draftAtom)
  const { home } = useAtomValue(appAtom)
  const recent = useAtomValue(recentProjectsAtom).map(({ folder }) => withTilde(home, folder))
  const lastAgent = useAtomValue(lastAgentAtom)
  const batches = useAtomValue(batchesAtom)
  const showBatch = useSetAtom(showBatchAtom)
  const trust = useTrust()
  const [starting, setStarting] = useState(false)
  const [error, setError] = useState<string>()

  const folder = draft.folder ?? recent[0] ?? ''
  const host = useHostOf(folder)
  const agents = useAtomValue(stateOfHostAtom)(host?.name).agents.filter(({ terminal }) => !terminal)
  const agent =
    agents.find(({ id }) => id === (draft.agent ?? lastAgent)) ??
    agents.find(({ availability }) => availability.state !== 'missing')
  const { found, current, reread } = useInspection(
    withoutHost(folder).trim() && folder.trim(),
    draft.specs.trim(),
    agent?.id,
  )
  const inspection = found?.ok ? found.value : undefined
  const earlier = batches.find(({ id }) => id === inspection?.batch)
  const merged = new Set(earlier?.workstreams.flatMap(({ id, state }) => (state === 'merged' ? [id] : [])))
  const left = inspection?.specs.filter(({ id }) => !merged.has(id)).length ?? 0
  const ending = draft.pullRequests ? 'They become pull requests' : 'They merge'
  const startable = current && inspection?.problems.length === 0 && left > 0 && !starting

  function change(changed: Partial<Draft>): void {
    setError(undefined)
    setDraft((latest) => ({ ...latest, ...changed }))
  }

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    if (!startable || !agent) return
    const form = event.currentTarget
    const { repository, specsFolder } = inspection
    const agents = [agent.id, ...inspection.specs.flatMap(({ adapter }) => adapter ?? [])]
    void trust.check(repository, agents, async () => {
      setStarting(true)
      const saved = await saveCommands(repository, form)
      const request = { ...draft, folder: repository, specs: specsFolder, agent: agent.id }
      const started = saved.ok ? await bridge.startBatch(request) : saved
      setStarting(false)
      if (started.ok) showBatch(started.value.id)
      else setError(started.error)
    })
  }

  return (
    <HostContext value={host?.name}>
      <form className="run-form" onSubmit={submit}>
        <div className="column">
          <p className="muted">
            Agents build Markdown specs side by side, each in its own git worktree, and merge them one at a time.
          </p>
          <FolderField label="Repository" folder={folder} recent={recent} onChange={(folder) => change({ folder })}>
            <HostPicker host={host?.name} onChange={(name) => change({ folder: onHost(name, ''), specs: '' })} />
          </FolderField>
          <HostNotice host={host} />
          <section className="stack">
            <h2>Specs folder</h2>
            <div className="row">
              <input
                className="input mono grow"
                aria-label="Specs folder"
                placeholder="specs"
                value={draft.specs}
                onChange={(event) => change({ specs: event.target.value })}
              />
              <BrowseButton label="Browse for the specs folder" onChoose={(specs) => change({ specs })} />
            </div>
            <div aria-live="polite">
              {found?.ok === false && (
                <div className="callout row">
                  <span className="grow">{found.error}</span>
                  <Button onClick={reread}>Read again</Button>
                </div>
              )}
            </div>
          </section>
          <RunOptionFields agents={agents} draft={{ ...draft, agent: agent?.id }} onChange={change} />
          {(folder.trim() === '' || found?.ok === false) && <DemoOffer onChoose={change} />}
          {inspection && agent && (
            <>
              <SpecsSection
                key={inspection.specsFolder}
                inspection={inspection}
                agent={agent}
                merged={merged}
                checkTrust={trust.check}
                onReread={reread}
              />
              <section className="stack">
                <h2>Each new worktree</h2>
                <CommandFields key={inspection.repository} folder={inspection.repository} />
              </section>
            </>
          )}
        </div>
        <footer>
          <div className="column row">
            <Button type="submit" look="primary" disabled={!startable}>
              {left > 0 ? `Run ${count(left, 'spec')}` : 'Run'}
            </Button>
            <span className="grow error" role="alert">
              {error}
            </span>
            {inspection && !error && (
              <span className="muted">
                {inspection.problems.length > 0
                  ? `Mend ${count(inspection.problems.length, 'problem')} first.`
                  : `${left > 0 ? ending : 'All are merged'} into ${inspection.base}.`}
              </span>
            )}
          </div>
        </footer>
      </form>
      {trust.dialog}
    </HostContext>
  )
}
