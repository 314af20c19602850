import { Menu } from '@base-ui/react/menu'
import { ArrowDown, ArrowUp, Check, ChevronDown } from 'lucide-react'
import { useState } from 'react'
import { ADVICE_WORDS, type Answered, arrange, type Placement, type Proposal, sameIds } from '#core/workstreams/plan.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'

function Dependencies({ spec, specs, onChange }: { spec: Spec; specs: Spec[]; onChange(ids: string[]): void }) {
  const { id, title, dependsOn } = spec
  const needs = specs.filter((other) => dependsOn.includes(other.id)).map((other) => other.title)
  const words = needs.length > 0 ? `After ${needs.join(', ')}` : 'Independent'
  return (
    <Menu.Root>
      <Menu.Trigger className="button dependencies" aria-label={`${title}: ${words}`} disabled={specs.length === 1}>
        <span className="ellipsis">{words}</span> <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal role="region" aria-label="Dependencies menu">
        <Menu.Positioner align="end" sideOffset={4}>
          <Menu.Popup className="popup">
            {specs
              .filter((other) => other.id !== id)
              .map((other) => (
                <Menu.CheckboxItem
                  key={other.id}
                  className="menu-item"
                  checked={dependsOn.includes(other.id)}
                  onCheckedChange={(on) =>
                    onChange(on ? [...dependsOn, other.id] : dependsOn.filter((each) => each !== other.id))
                  }
                >
                  <span className="grow">After {other.title}</span>
                  <Check visibility={dependsOn.includes(other.id) ? 'visible' : 'hidden'} />
                </Menu.CheckboxItem>
              ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}

/** The folder may have lost a spec since the proposal, or gained one, which comes last. */
function specsAsPlaced(specs: Spec[], placements: Placement[]): Spec[] {
  const byId = new Map(specs.map((spec) => [spec.id, spec]))
  const gained = specs.filter((spec) => !placements.some(({ id }) => id === spec.id))
  return [...placements, ...gained].flatMap(({ id, dependsOn }) => {
    const spec = byId.get(id)
    return spec ? [{ ...spec, dependsOn: dependsOn.filter((other) => byId.has(other)) }] : []
  })
}

interface Props {
  inspection: Inspection
  proposal: Answered<Proposal>
  onSettled(outcome: string): void
}

/** The planning agent's proposal, for the user to change, accept or discard. */
export function ProposalEditor({ inspection, proposal: { answer, outdated }, onSettled }: Props) {
  const { repository: folder, specsFolder, specs } = inspection
  const [edited, setEdited] = useState<Placement[]>(answer.workstreams)
  const specOf = (id: string) => specs.find((spec) => spec.id === id)
  const titleOf = (id: string) => specOf(id)?.title ?? id
  const rows = specsAsPlaced(specs, edited)
  const { problems } = arrange(specs, rows)

  function move(spec: Spec, by: number): void {
    const to = Math.max(0, rows.indexOf(spec) + by)
    setEdited(rows.filter((row) => row !== spec).toSpliced(to, 0, spec))
  }

  async function accept(): Promise<void> {
    const plan = rows.map(({ id, dependsOn }) => ({ id, dependsOn }))
    const changed = await attempt(bridge.acceptPlan({ folder, specs: specsFolder, plan }))
    if (!changed.ok) return
    const files = changed.value.join(', ')
    onSettled(`The plan is accepted. ${files ? `Its dependencies are written to ${files}.` : 'No file had to change.'}`)
  }

  async function discard(): Promise<void> {
    if ((await attempt(bridge.discardPlan({ specsFolder }))).ok) onSettled('The proposal is discarded.')
  }

  return (
    <section className="proposal stack" aria-label="Proposed plan">
      <h3>Proposed plan</h3>
      {outdated && <p className="callout">The specs have changed since this was proposed.</p>}
      <ol aria-label="Order">
        {rows.map((spec, at) => {
          const { id, title, dependsOn } = spec
          const before = specOf(id)?.dependsOn ?? []
          return (
            <li key={id} className="row">
              <div className="grow">
                <p>
                  {title}
                  {!sameIds(before, dependsOn) && (
                    <span className="muted small">
                      {' '}
                      · was {before.length > 0 ? `after ${before.map(titleOf).join(', ')}` : 'independent'}
                    </span>
                  )}
                </p>
                <p className="muted small">{answer.workstreams.find((each) => each.id === id)?.reason}</p>
              </div>
              <Dependencies
                spec={spec}
                specs={rows}
                onChange={(ids) => setEdited(rows.with(at, { ...spec, dependsOn: ids }))}
              />
              {/* Not `disabled`, which would drop the focus at the end of the list. */}
              <Button
                look="icon"
                aria-label={`Start ${title} earlier`}
                aria-disabled={at === 0}
                onClick={() => move(spec, -1)}
              >
                <ArrowUp />
              </Button>
              <Button
                look="icon"
                aria-label={`Start ${title} later`}
                aria-disabled={at === rows.length - 1}
                onClick={() => move(spec, 1)}
              >
                <ArrowDown />
              </Button>
            </li>
          )
        })}
      </ol>
      {answer.advice.length > 0 && (
        <ul className="findings callout" aria-label="Advice">
          {answer.advice.map(({ kind, specs: ids, reason }) => (
            <li key={kind + ids.join() + reason}>
              <strong>
                {ADVICE_WORDS[kind]}: {ids.map(titleOf).join(' and ')}.
              </strong>{' '}
              {reason}
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        <Button look="primary" disabled={problems.length > 0} onClick={accept}>
          Accept
        </Button>
        <Button onClick={discard}>Discard</Button>
        <span className={`grow small ${problems.length > 0 ? 'error' : 'muted'}`} role="status">
          {problems.map(describeProblem).join(' ') ||
            'Accepting writes the dependencies into the specs. Until then a run ignores this.'}
        </span>
      </div>
    </section>
  )
}
